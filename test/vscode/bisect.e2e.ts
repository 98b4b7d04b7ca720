import assert from 'node:assert/strict';
import { appendFileSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { snapshot } from '../support/dumps';
import { eventually } from '../support/eventually';
import { standInCompiler } from '../support/stand-in-compiler';
import { computing, stream, unfinished } from '../support/streams';
import { DIFF, PASSES, PREVIEW, SIDE_BAR, STATUS_BAR, TOASTS, useWorkbench } from './workbench';

const EXAMPLE = readFileSync('examples/broken-pass.slir', 'utf8');
const FIND = 'Slang IR: Find the Pass That Changed the Result';
const DOUBLED = computing('mul(%x, 2 : Int)');
const ADDED = computing('add(%x, %x)');

describe('bisection in a real VS Code', () => {
  const code = useWorkbench((code) => {
    code.write('broken-pass.slir', EXAMPLE);
    code.write('clean.slir', stream(DOUBLED, ADDED));
    code.write('crash.slir', unfinished(DOUBLED, computing('someFutureOpcode(%x)'), ADDED));
    code.write('unsure.slir', stream(DOUBLED, computing('someFutureOpcode(%x)'), computing('neg(%x)')));
    code.write('quarter.slang', 'int quarter(int x) { return x / 4; }\n');
    code.configure({ 'slir.slangc.path': standInCompiler(dirname(code.folder), EXAMPLE).path });

    // Too large for VS Code to hand to an extension.
    const bulk = Array.from({ length: 8000 }, (_, at) => `[nameHint("k${at}")]\nlet %k${at} : _ = key\n`).join('');
    code.write('huge.slir', unfinished(DOUBLED));
    const add = (label: string, text: string): void =>
      appendFileSync(join(code.folder, 'huge.slir'), snapshot(label, text));
    for (let pass = 0; pass < 170; pass++) add(`AFTER bulk${pass}`, bulk + (pass % 2 ? DOUBLED : ADDED));
    add('AFTER checkUnsupportedInst', bulk + computing('neg(%x)'));
  });

  const press = (button: string) => code.page.locator(`${TOASTS} .monaco-button`, { hasText: button }).click();

  async function answer(prompt: RegExp, text: string): Promise<void> {
    await code.sees('.quick-input-widget', prompt);
    await code.page.locator('.quick-input-widget input').first().fill(text);
    await code.page.keyboard.press('Enter');
  }

  it('marks the passes, opens the guilty diff, and copies a report', async () => {
    await code.open('broken-pass.slir');
    await code.command(FIND);
    await code.sees(TOASTS, /broken-pass.slir: simplifyIR \(snapshot 3\) changed the result/);
    await code.sees(PASSES, /removeRedundancy.*first result.*simplifyIR.*changed the result/s);
    await code.sees(`${DIFF} .editor.modified`, /shr\(%x, 2 : Int\)/);
    await code.sees(SIDE_BAR, /Word 0 of samples went from/);
    await code.screenshot('bisect');

    await code.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await code.command('Slang IR: Copy Report');
    await eventually(async () => {
      assert.match(
        await code.page.evaluate('navigator.clipboard.readText()'),
        /^### changed: simplifyIR.*```diff.*--buffer samples=/s,
      );
    });
  });

  it('runs again on words that the user gives', async () => {
    await code.command(FIND);
    await press('Choose Input');
    await answer(/A call to run/, '');
    await answer(/words of samples/, '4, 8, 12, 17');
    await code.sees(TOASTS, /No pass changed the result/);
    await code.seesNo(PASSES, /changed the result/);
    await press('Show Report');
    await code.sees('.part.panel .monaco-editor', /^broken-pass.slir\s+clean: No pass changed/);
    await code.screenshot('bisect-clean');
    await code.command('View: Toggle Panel Visibility');
  });

  it('shows a crash and what did not run, and drops the verdict when the dump changes', async () => {
    await code.open('crash.slir');
    await code.command(FIND);
    await code.sees(PASSES, /pass3.*did not run.*pass4.*last before the crash/s);
    await code.sees(SIDE_BAR, /slangc stopped/);
    await code.screenshot('bisect-crash');
    code.write('crash.slir', stream(DOUBLED, ADDED));
    await code.seesNo(SIDE_BAR, /slangc stopped|did not run/);
    await press('Show Report');
    await code.sees(TOASTS, /That report is out of date/);
  });

  it('blames no one pass when the one before it could not run', async () => {
    await code.open('unsure.slir');
    await code.command(FIND);
    await code.sees(SIDE_BAR, /One of 2 passes/);
    await code.sees(PASSES, /may have changed the result.*may have changed the result/s);
  });

  it('drops the verdict when the server is started anew, since the dump may have changed meanwhile', async () => {
    await code.open('broken-pass.slir');
    await code.command(FIND);
    await code.sees(SIDE_BAR, /Word 0 of samples went from/);
    await code.killLanguageServer();
    await code.seesNo(SIDE_BAR, /changed the result/);
    await code.sees(PASSES, /simplifyIR/);
  });

  it('drops the verdict of an untitled dump that is closed', async () => {
    await code.command('View: Close All Editors');
    await code.paste(EXAMPLE.slice(EXAMPLE.indexOf('###')));
    await code.sees(STATUS_BAR, /5\/5 /);
    await code.command(FIND);
    await code.sees(SIDE_BAR, /Untitled-1: simplifyIR/);
    await code.sees(DIFF, /shr\(/);
    await code.tab('###').click({ button: 'middle' });
    await code.page.getByRole('button', { name: "Don't Save" }).click();
    await code.sees(SIDE_BAR, /Untitled-1 is not open/);
    await code.seesNo(SIDE_BAR, /changed the result/);
  });

  it('copies the report of the dump in the Passes view, though another was bisected since', async () => {
    await code.open('broken-pass.slir');
    await code.sees(STATUS_BAR, /1\/5 /);
    await code.command(FIND);
    await code.sees(TOASTS, /simplifyIR \(snapshot 3\) changed the result/);
    await code.open('clean.slir');
    await code.sees(STATUS_BAR, /LOWER-TO-IR/);
    await code.command(FIND);
    await code.sees(TOASTS, /No pass changed the result/);
    await code.open('broken-pass.slir');
    await code.sees(STATUS_BAR, /1\/5 /);
    await code.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await code.page.evaluate('navigator.clipboard.writeText("")');
    await code.command('Slang IR: Copy Report');
    await eventually(async () =>
      assert.match(await code.page.evaluate('navigator.clipboard.readText()'), /^### changed: simplifyIR/),
    );
  });

  it('drops the verdict of a dump that changes while many other files are looked at', async () => {
    const others = Array.from({ length: 9 }, (_, at) => `other${at}.slir`);
    for (const name of ['mended.slir', ...others]) code.write(name, EXAMPLE);
    await code.open('mended.slir');
    await code.sees(STATUS_BAR, /1\/5 /);
    await code.command(FIND);
    await code.sees(SIDE_BAR, /mended\.slir: simplifyIR/);
    for (const name of others) await code.open(name);
    code.write('mended.slir', EXAMPLE.replace('shr(%x, 2', 'div(%x, 4'));
    await code.open('mended.slir');
    await code.command('Focus on Passes View');
    await code.sees(SIDE_BAR, /^(?!.*changed the result).*mended\.slir.*removeRedundancy/s);
  });

  it('works on the output of Show IR of This Shader', async () => {
    await code.open('quarter.slang');
    await code.command('Slang IR: Show IR of This Shader');
    await code.pick('hlsl');
    await code.pick('default');
    await code.sees('.monaco-editor[data-uri$=".slir"]', /### AFTER/);
    await code.command(FIND);
    await code.sees(TOASTS, /simplifyIR \(snapshot 3\) changed the result/);
  });

  it('shows progress on a huge dump, can be cancelled, and finishes', async () => {
    await code.showExplorer();
    await code.page
      .locator('.explorer-folders-view .monaco-list-row', { hasText: 'huge.slir' })
      .click({ button: 'right' });
    await code.page.getByRole('menuitem', { name: 'Open IR Dump' }).hover();
    await code.page.keyboard.press('Enter');
    await code.sees(PREVIEW, /LOWER-TO-IR/);
    await code.command(FIND);
    await code.sees(TOASTS, /Running each snapshot: bulk/);
    await code.sees(PASSES, /bulk1.*same as before/s);
    await code.screenshot('bisect-progress');
    await press('Cancel');
    await code.seesNo(TOASTS, /Running|changed/);
    await code.sees(SIDE_BAR, /did not finish, so there is no verdict/);
    await code.command(FIND);
    await eventually(
      async () => assert.match(await code.textOf(TOASTS), /checkUnsupportedInst .* changed the result/),
      100_000,
    );
  });

  it('ends a run as soon as the target changes', async () => {
    const messages = '.notifications-toasts .notification-list-item-message';
    await code.command(FIND);
    await code.sees(TOASTS, /Running each snapshot: bulk/);
    await code.command('Slang IR: Select Target');
    await code.pick('hlsl');
    await code.pick('sm_6_5');
    const reached = new Set<string>();
    await eventually(async () => {
      const text = await code.textOf(messages);
      reached.add(/bulk\d+/.exec(text)?.[0] ?? '');
      assert.match(text, /changed during the run/);
    }, 100_000);
    assert.ok(![...reached].some((pass) => /bulk16\d/.test(pass)), 'The run went on to its end.');
  });
});

import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { name, publisher } from '../../package.json';
import { helper, snapshot, STREAM } from '../support/dumps';
import { eventually } from '../support/eventually';
import { example } from '../support/ir';
import { DIFF, editorOf, PASSES, PREVIEW, PROBLEMS, STATUS_BAR, TABS, TOASTS, useWorkbench } from './workbench';

describe("the same package in a browser's extension host", () => {
  const code = useWorkbench(
    () => {
      cpSync('examples', code.folder, { recursive: true, filter: (path) => !path.includes('errors') });
      cpSync('examples/errors/E41202-bit-cast-size.slir', `${code.folder}/wrong-size.slir`);
      code.write('report.txt', `é\n${STREAM}`);
      code.write('light.slang', 'uint shade(uint x) { return x + 3; }\n');
    },
    { userSettings: { 'remote.extensionKind': { [`${publisher}.${name}`]: ['web'] } } },
  );

  it('checks and lowers a file in web workers', async () => {
    await code.open('wrong-size.slir');
    await code.page.keyboard.press('Control+Shift+M');
    await code.sees(PROBLEMS, /Hit is 6 bytes.*E41202/s);
    await code.hover(editorOf('wrong-size.slir'), 'struct %Hit', 'Hit', /6 bytes/);
    await code.command('View: Toggle Panel Visibility');
    await code.open('bit-cast.slir');
    await code.command('Slang IR: Preview Lowered IR');
    await code.sees(PREVIEW, /makeVector/);
  });

  it('says that slangc cannot run there', async () => {
    await code.open('light.slang');
    await code.command('Slang IR: Show IR of This Shader');
    await code.sees(TOASTS, /slangc cannot run in a browser/);
  });

  it('runs a function', async () => {
    await code.open('dispatch.slir');
    await code.page.locator('.codelens-decoration a', { hasText: 'Run' }).first().click();
    await code.page.locator('.quick-input-widget input:visible').first().fill('Rect{4, 1.5}');
    await code.page.keyboard.press('Enter');
    await code.sees(TOASTS, /6 before lowering, 6 after/);
  });

  it('finds the guilty pass, and copies its report', async () => {
    await code.open('broken-pass.slir');
    await code.sees(STATUS_BAR, /1\/5 /);
    await code.command('Slang IR: Find the Pass That Changed the Result');
    await code.sees(PASSES, /removeRedundancy.*first result.*simplifyIR.*changed the result/s);
    await code.sees(`${DIFF} .editor.modified`, /shr\(%x, 2 : Int\)/);
    await code.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await code.command('Slang IR: Copy Report');
    await eventually(async () =>
      assert.match(await code.page.evaluate('navigator.clipboard.readText()'), /^### changed: simplifyIR/),
    );
  });

  it("gives a file's saved version the file's target", async () => {
    await code.open('dispatch.slir');
    await code.command('Slang IR: Select Target');
    await code.pick('cuda');
    await code.sees('.quick-input-title', /profile/);
    await code.pick('default');
    await code.click(editorOf('dispatch.slir'), '// lower-generics', 'lower');
    await code.sees(STATUS_BAR, /cuda \(given\)/);
    await code.page.keyboard.press('Control+Enter');
    await code.command('File: Compare Active File with Saved');
    await code.click(`${DIFF} .editor.original`, '// lower-generics', 'lower');
    await code.seesNo(STATUS_BAR, /Save to lower/);
    await code.sees(STATUS_BAR, /cuda \(given\)/);
    await code.tab(/^dispatch\.slir$/).click();
    await code.command('File: Revert File');
  });

  it('draws the graph of a function, and brings it back after a reload', async () => {
    await code.open('target-switch.slir');
    await code.click(editorOf('target-switch.slir'), 'return_val(64', 'return_val');
    await code.command('Slang IR: Show Control-Flow Graph');
    await code.pageShows('.block[aria-selected="true"]', /%other.*return_val\(64/s);
    await code.reload();
    await code.pageShows('.block[aria-selected="true"]', /%other.*return_val\(64/s);
  });

  it('draws the layout page, which follows a file that has no tab', async () => {
    await code.open('buffers.slir');
    await code.command('Slang IR: Show Memory Layout');
    await code.pageShows('#parameter-0', /std140 · 176 bytes.*D3D · 124 bytes/s);
    await code.tab(/^buffers\.slir/).click({ button: 'middle' });
    await code.rename('buffers.slir', 'renamed.slir');
    await code.sees(TABS, /Memory Layout of renamed\.slir/);
    await code.pageShows('#parameter-0', /std140 · 176 bytes/);
    rmSync(`${code.folder}/renamed.slir`);
    await code.pageShows('main', /is not a file that can be read/);
    code.write('renamed.slir', example('buffers').replace('target=spirv', 'target=cuda'));
    await code.pageShows('main', /CUDA · 92 bytes/);
  });

  it('reads a dump through the editor, follows it, and brings it back after a reload', async () => {
    await code.openAsDump('report.txt');
    await code.sees(STATUS_BAR, /1\/6 LOWER-TO-IR/);
    await code.page.locator(PASSES, { hasText: 'simplifyIR' }).click();
    await code.sees(`${DIFF} .editor.modified`, /xor/);
    code.write('report.txt', STREAM + snapshot('AFTER lastPass', helper(1)));
    await code.sees(PASSES, /7\s+lastPass/);
    await code.reload();
    await code.sees(`${DIFF} .editor.modified`, /xor/);
    await code.sees(PASSES, /7\s+lastPass/);
    await code.screenshot('web');
  });
});

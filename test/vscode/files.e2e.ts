import assert from 'node:assert/strict';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { eventually } from '../support/eventually';
import { example } from '../support/ir';
import {
  DIFF,
  editorOf,
  PASSES,
  PREVIEW,
  PROBLEMS,
  SIDE_BAR,
  STATUS_BAR,
  STEPS,
  TABS,
  TOASTS,
  useWorkbench,
} from './workbench';

const DUMP = example('broken-pass');
const LOWERED = '.monaco-editor[data-uri*="/lowered/"]';
const GONE = /is not a file that can be read/;

describe('the views of a file that is renamed, moved, deleted or restored', () => {
  const code = useWorkbench((code) => {
    for (const name of ['first.slir', 'on-disk.txt']) code.write(name, DUMP);
    code.write('wrong-size.slir', example('errors/E41202-bit-cast-size'));
  });
  const pathOf = (name) => join(code.folder, name);

  /** In a file dialog, once it lists its first folder. */
  async function choosePath(name, listed) {
    await code.sees('.quick-input-list', listed);
    await code.page.locator('.quick-input-widget input').first().fill(pathOf(name));
    await code.page.locator('.quick-input-widget .quick-input-action .monaco-button').first().click();
  }

  /** Brings each view to the front in turn. */
  async function allShow(name, expected) {
    await code.tab(`Memory Layout of ${name}.slir`).click();
    await code.pageShows('main', expected.layout);
    await code.tab('Graph of quarter').click();
    await code.pageShows('main', expected.graph);
    await code.tab(new RegExp(`^${basename(name)}\\..*lowered`)).click();
    await code.sees(LOWERED, expected.preview);
    await code.tab(`quarter: simplifyIR (${name}.slir)`).click();
    await code.sees(`${DIFF} .editor.modified`, expected.diff);
    await code.command('Focus on Passes View');
    await code.sees(SIDE_BAR, expected.sideBar);
  }

  /** Waits until the three editors on show, a preview and the sides of a diff, have other addresses. */
  async function rename(name, newName) {
    const addresses = () => code.page.locator(PREVIEW).evaluateAll((all) => all.map((each) => each.dataset.uri));
    const old = await addresses();
    await code.rename(name, newName);
    await eventually(async () => {
      assert.equal((await addresses()).filter((uri) => !old.includes(uri)).length, 3);
      assert.equal((await code.textOf(TABS)).match(/lowered|simplifyIR/g).length, 2);
    });
  }

  const allShowTheFile = (name) =>
    allShow(name, {
      layout: /samples\s+structured buffer/,
      graph: /return_val/,
      preview: new RegExp(` ${name}\\.slir`),
      diff: /shr\(/,
      sideBar: new RegExp(`${name}\\.slir.*removeRedundancy.*${name}\\.slir.*3 simplifyIR`, 'si'),
    });

  const allSayItIsGone = (name) =>
    allShow(name, { layout: GONE, graph: GONE, preview: GONE, diff: GONE, sideBar: /can be read.*can be read/s });

  it('follow a rename', async () => {
    await code.open('first.slir');
    for (const [command, isShown] of [
      ['Preview Lowered IR', () => code.sees(LOWERED, /quarter/)],
      ['Show Memory Layout', () => code.pageShows('main', /samples/)],
      ['Show Control-Flow Graph', () => code.pageShows('main', /return_val/)],
    ] as const) {
      await code.click(editorOf('first.slir'), 'func %quarter', 'quarter');
      await code.command(`Slang IR: ${command}`);
      await isShown();
    }
    await code.click(editorOf('first.slir'), 'func %quarter', 'quarter');
    await code.command('Slang IR: Follow Through Passes');
    await code.sees(DIFF, /quarter/);
    await code.page.locator(STEPS, { hasText: 'simplifyIR' }).click();
    await code.sees(DIFF, /shr\(/);
    await allShowTheFile('first');
    await rename('first.slir', 'second.slir');
    await allShowTheFile('second');
  });

  it('follow a move with no tab of its own, a rename of its folder, and a reload', async () => {
    await code.tab(/^second\.slir/).click({ button: 'middle' });
    await rename('second.slir', 'inner/third.slir');
    await allShowTheFile('inner/third');
    await rename(/^inner/, 'outer');
    await allShowTheFile('outer/third');
    await code.reload();
    await allShowTheFile('outer/third');
  });

  it('say that it is gone when it is deleted or moved outside the editor, and come back with it', async () => {
    rmSync(pathOf('outer/third.slir'));
    await allSayItIsGone('outer/third');
    code.write('outer/third.slir', DUMP);
    await allShowTheFile('outer/third');
    renameSync(pathOf('outer/third.slir'), pathOf('elsewhere.slir'));
    await allSayItIsGone('outer/third');
    renameSync(pathOf('elsewhere.slir'), pathOf('outer/third.slir'));
    await allShowTheFile('outer/third');
  });

  it('do not take a document that VS Code has kept for the file', async () => {
    await code.open('wrong-size.slir');
    await code.command('Problems: Focus on Problems View');
    await code.sees(PROBLEMS, /E41202/);
    await code.command('Slang IR: Preview Lowered IR');
    await code.click(PREVIEW, 'struct %Hit', 'Hit');
    // The extension opens the source, and so VS Code keeps it.
    await code.command('Slang IR: Go to Source of This Line');
    await code.sees(STATUS_BAR, /4 selected/);
    await code.tab(/^wrong-size\.slir/).click({ button: 'middle' });
    await code.seesNo(PROBLEMS, /E41202/);
    await code.click(PREVIEW, 'struct %Hit', 'Hit');
    await code.command('Slang IR: Go to Source of This Line');
    await code.sees(PROBLEMS, /E41202/);
    await code.hover(editorOf('wrong-size.slir'), 'struct %Hit', 'Hit', /6 bytes/);
    rmSync(pathOf('wrong-size.slir'));
    await code.tab(/^wrong-size\.slir/).click({ button: 'middle' });
    await code.sees(PREVIEW, GONE);
    await code.command('View: Toggle Panel Visibility');
  });

  it('keep their place in both halves of a split', async () => {
    code.write('split.slir', example('buffers'));
    await code.open('split.slir');
    await code.command('Slang IR: Preview Lowered IR');
    await code.click(PREVIEW, '// slir:', 'slir');
    await code.command('View: Split Editor Down');
    await code.tab(/^split\.slir/).click({ button: 'middle' });
    rmSync(pathOf('split.slir'));
    await code.sees(PREVIEW, /can be read.*can be read/s);
    code.write('split.slir', example('buffers'));
    await code.sees(PREVIEW, /Lowered from.*Lowered from/s);
  });

  it('include a snapshot of a dump on disk, and its layout page', async () => {
    await code.openAsDump('on-disk.txt');
    await code.command('Slang IR: Show Memory Layout');
    await code.pageShows('main', /samples/);
    await code.rename('on-disk.txt', 'moved.txt');
    await code.seesNo(TABS, /on-disk/);
    await code.command('Focus on Passes View');
    await code.sees(SIDE_BAR, /moved\.txt/);
    await code.sees(PASSES, /simplifyIR/);
    rmSync(pathOf('moved.txt'));
    await code.sees(PREVIEW, GONE);
    await code.pageShows('main', GONE);
    code.write('moved.txt', DUMP);
    await code.sees(PREVIEW, /### LOWER-TO-IR/);
    await code.pageShows('main', /samples/);
  });

  it('follow a rename after a reload, though every tab of theirs is behind another', async () => {
    code.write('behind.slir', example('dispatch'));
    code.write('notes.txt', 'Nothing of the extension is on show.');
    await code.open('behind.slir');
    await code.sees(STATUS_BAR, /hlsl/);
    await code.command('Slang IR: Select Target');
    await code.pick('cuda');
    await code.pick('default');
    await code.command('Slang IR: Show Memory Layout');
    await code.pageShows('main', /Target cuda/);
    await code.command('View: Join All Editor Groups');
    await code.page.locator('.explorer-folders-view .monaco-list-row', { hasText: 'notes.txt' }).dblclick();
    await code.sees(editorOf('notes.txt'), /Nothing/);
    const before = await code.languageServers();
    await code.reload();
    await eventually(
      async () => assert.ok((await code.languageServers()).some((pid) => !before.includes(pid))),
      60_000,
    );
    // The server runs with nothing on show. Only the status bar tells when it has finished starting.
    await code.tab(/^behind\.slir/).click();
    await code.sees(STATUS_BAR, /cuda \(given\)/);
    await code.rename('behind.slir', 'ahead.slir');
    await code.sees(TABS, /^ahead\.slir/m);
    await code.sees(STATUS_BAR, /cuda \(given\)/);
    await code.tab('Memory Layout').click();
    await code.sees(TABS, /Memory Layout of ahead\.slir/);
    await code.pageShows('main', /Target cuda/);

    await code.tab(/^ahead\.slir/).click();
    await code.reload();
    await code.sees(STATUS_BAR, /cuda \(given\)/);
    await code.command('Slang IR: Show Memory Layout');
    await code.pageShows('main', /Target cuda/);
    await eventually(async () => assert.equal((await code.textOf(TABS)).match(/Memory Layout/g).length, 1));
  });

  it('leave nothing in Problems once they are closed, and are up to date when opened again', async () => {
    code.write('faulty.txt', DUMP.replace('div(%x', 'div(%missing'));
    await code.openAsDump('faulty.txt');
    await code.command('Problems: Focus on Problems View');
    await code.sees(PROBLEMS, /%missing/);
    await code.command('View: Close All Editors');
    await code.seesNo(PROBLEMS, /%missing/);
    code.write('faulty.txt', DUMP.replace('div(%x', 'div(%absent'));
    await code.openAsDump('faulty.txt');
    await code.sees(PREVIEW, /%absent/);
    await code.sees(PROBLEMS, /%absent/);
    await code.command('View: Toggle Panel Visibility');
  });

  it('tell two files of one name apart', async () => {
    for (const folder of ['good', 'bad']) mkdirSync(pathOf(folder));
    code.write('good/out.slir', DUMP.replace('shr(%x, 2', 'div(%x, 4'));
    code.write('bad/out.slir', DUMP);
    await code.showExplorer();
    await code.page.locator('.explorer-folders-view .monaco-list-row', { hasText: 'good' }).click();
    await code.open('out.slir');
    await code.command('Slang IR: Preview Lowered IR');
    await code.sees(LOWERED, /good\/out\.slir/);
    await code.command('Focus on Passes View');
    await code.sees(SIDE_BAR, /good\/out\.slir/);
    await code.command('Slang IR: Compare Dumps');
    await choosePath('bad/out.slir', /out\.slir/);
    await code.sees(TABS, /simplifyIR \(good\/out\.slir ↔ bad\/out\.slir\)/);
    await code.sees(SIDE_BAR, /bad\/out\.slir/);
  });

  it('follow either of two dumps that are compared, and say that one is cut off', async () => {
    code.write('whole.slir', DUMP);
    code.write('half.slir', DUMP.slice(0, DUMP.indexOf('shr(')));
    await code.open('whole.slir');
    await code.command('Slang IR: Compare Dumps');
    await choosePath('half.slir', /\.slir/);
    await code.sees(TOASTS, /half\.slir is cut off there/);
    await code.rename('whole.slir', 'entire.slir');
    await code.sees(TABS, /simplifyIR \(entire\.slir ↔ half\.slir\)/);
    await code.sees(`${DIFF} .editor.original`, /shr\(/);
  });

  it('follow an untitled document that is saved, and so does its target', async () => {
    await code.command('View: Close All Editors');
    await code.paste(example('buffers'));
    await code.command('Slang IR: Lower to Target');
    await code.pick('cuda');
    await code.pick('default');
    await code.sees(PREVIEW, /target=cuda.*Untitled-1/s);
    await code.page.keyboard.press('Control+S');
    await choosePath('named.slir', /\.slir/);
    await code.sees(PREVIEW, /target=cuda.*named\.slir/s);
    await code.sees(STATUS_BAR, /cuda \(given\)/);
  });

  it('keep their target when the file is saved just before a copy of it is closed', async () => {
    code.write('copied.slir', example('buffers'));
    await code.open('copied.slir');
    await code.paste(example('buffers'));
    await code.tab('copied.slir').click();
    await code.command('Slang IR: Select Target');
    await code.pick('wgsl');
    await code.sees(STATUS_BAR, /wgsl \(given\)/);
    await code.click(editorOf('copied.slir'), '//', '//');
    await code.page.keyboard.press('Control+S');
    await code.tab('Untitled-1').click({ button: 'middle' });
    await code.page.getByRole('button', { name: "Don't Save" }).click();
    await code.seesNo(TABS, /Untitled-1/);
    await code.command('Slang IR: Preview Lowered IR');
    await code.sees(LOWERED, /target=wgsl.*copied\.slir/s);
  });

  it('say that they show a dump as saved, if it is edited as plain text', async () => {
    code.write('plain.txt', DUMP);
    await code.openAsDump('plain.txt');
    await code.command('Focus on Folders View');
    await code.page.locator('.explorer-folders-view .monaco-list-row', { hasText: 'plain.txt' }).dblclick();
    await code.command('Focus on Passes View');
    await code.click('.monaco-editor[data-uri^="vscode-remote:"][data-uri$="/plain.txt"]', '//', '//');
    await code.page.keyboard.type('x');
    await code.sees(SIDE_BAR, /plain\.txt, as saved/);
    await code.command('File: Revert File');
    await code.seesNo(SIDE_BAR, /as saved/);
  });
});

import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { helper, shade, snapshot, STREAM } from '../support/dumps';
import { eventually } from '../support/eventually';
import { example } from '../support/ir';
import { standInCompiler } from '../support/stand-in-compiler';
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

/** The same passes as `STREAM`, but with two more before `simplifyIR`, which now brings a `sub`. */
const REWRITTEN = [
  snapshot('LOWER-TO-IR', shade(1, 'add') + helper(9)),
  snapshot('AFTER linkIR', shade(1, 'add', 'mul') + helper(9)),
  snapshot('AFTER brandNewPass', shade(1, 'add', 'mul', 'or') + helper(9)),
  snapshot('AFTER simplifyIR', shade(1, 'add', 'mul', 'or', 'sub') + helper(9)),
].join('');

const FOR_HLSL = [
  'AFTER linkIR',
  'AFTER legalizeNonStructParameterToStructForHLSL',
  'AFTER wrapStructuredBuffersOfMatrices',
]
  .map((label) => snapshot(label, shade(1, 'add')))
  .join('');

describe('what the editor shows of one file', () => {
  const code = useWorkbench(() => {
    cpSync('examples/bit-cast.slir', join(code.folder, 'bit-cast.slir'));
    code.write('switch.slir', example('errors/E41011-profile-too-old').replace('spirv_1_3', 'spirv_1_6'));
    code.write('wrong-size.slir', example('errors/E41202-bit-cast-size'));
    code.write('compared.slir', `${example('target-switch')}\nlet %wrong : Int = neg(%missing)`);
    code.write('mended.slir', 'let %wrong : Int = neg(%missing)\n');
    code.write('for-hlsl.slir', FOR_HLSL);
    code.write('single.slir', snapshot('LOWER-TO-IR', helper(1)));
    for (const name of ['stream.slir', 'other.slir', 'on-disk.txt', 'refilled.txt', 'behind.slir'])
      code.write(name, STREAM);
    code.write('light.slang', 'uint shade(uint x)\n{\n    return x +;\n}\n');
    const { path } = standInCompiler(dirname(code.folder), STREAM);
    code.configure({ 'slir.slangc.path': path, 'slir.slangc.debugInfo': true });
  });

  async function pickTarget(command, target, profile) {
    await code.command(`Slang IR: ${command}`);
    await code.pick(target);
    await code.sees('.quick-input-title', /profile/);
    await code.pick(profile);
  }

  /** Rows move up while the sizes come in, since a pass that only renumbered is then left out. */
  async function clickPass(name) {
    await code.sees(PASSES, new RegExp(`^[^…]*${name}[^…]*$`));
    await code.page.locator(PASSES, { hasText: name }).click();
  }

  const closeTab = (name) => code.page.locator(TABS, { hasText: name }).first().click({ button: 'middle' });

  it('has one target, wherever it was chosen, and keeps it over a reload', async () => {
    const editor = editorOf('switch.slir');
    await code.open('switch.slir');
    await code.page.keyboard.press('Control+Shift+M');
    await code.click(editor, 'targetSwitch', 'targetSwitch');
    await pickTarget('Lower to Target', 'spirv', 'spirv_1_3');
    const agreesOnTheOldProfile = async () => {
      await code.sees(PREVIEW, /profile=spirv_1_3.*E41011/s);
      await code.sees(PROBLEMS, /E41011/);
      await code.sees(STATUS_BAR, /spirv spirv_1_3 \(given\)/);
      await code.sees(`${editor} .squiggly-inline-unnecessary`, /%modern.*%direct/s);
    };
    await agreesOnTheOldProfile();
    await code.reload();
    await agreesOnTheOldProfile();
    await code.screenshot('one-target');

    await code.click(PREVIEW, '// slir:', 'slir');
    await pickTarget('Select Target', 'spirv', 'spirv_1_4');
    await code.sees(PREVIEW, /profile=spirv_1_4/);
    await code.sees(PROBLEMS, /spirv_1_4/);
  });

  it('says when Problems lacks the lowering, and agrees with a preview of unsaved text', async () => {
    await code.open('wrong-size.slir');
    await code.command('Problems: Focus on Problems View');
    await code.sees(PROBLEMS, /Hit is 6 bytes/);
    await code.click(editorOf('wrong-size.slir'), 'field(%material', 'UInt16');
    await code.page.keyboard.press('Control+D');
    await code.page.keyboard.type('Double');
    await code.seesNo(PROBLEMS, /E41202/);
    await code.sees(STATUS_BAR, /Save to lower/);
    await code.command('Slang IR: Preview Lowered IR');
    await code.sees(PREVIEW, /Hit is 16 bytes/);
    await code.sees(PROBLEMS, /Hit is 16 bytes/);
    await code.seesNo(STATUS_BAR, /Save to lower/);
    await code.command('File: Revert File');
    await code.sees(PREVIEW, /Hit is 6 bytes/);
    await code.seesNo(STATUS_BAR, /Save to lower/);
    await code.click(editorOf('wrong-size.slir'), 'field(%material', 'UInt16');
    await code.page.keyboard.type(' ');
    await code.sees(STATUS_BAR, /Save to lower/);
    await code.page.keyboard.press('Control+Z');
    await code.sees(PROBLEMS, /Hit is 6 bytes/);
    await code.seesNo(STATUS_BAR, /Save to lower/);
    code.configure({ 'slir.lowerWhen': 'never' });
    await code.sees(STATUS_BAR, /Not lowered/);
    code.configure({ 'slir.lowerWhen': undefined });
    await code.seesNo(STATUS_BAR, /Not lowered/);
  });

  it("gives a file's saved version its target, and does not list that version's errors", async () => {
    await code.open('compared.slir');
    await code.command('Problems: Focus on Problems View');
    await code.sees(PROBLEMS, /%missing is not defined/);
    await code.click(editorOf('compared.slir'), 'slir:', 'slir');
    await pickTarget('Select Target', 'metal', 'default');
    await code.sees(STATUS_BAR, /metal/);
    await code.click(editorOf('compared.slir'), 'slir:', 'slir');
    await code.page.keyboard.press('Control+End');
    await code.page.keyboard.press('Control+Shift+K');
    await code.seesNo(PROBLEMS, /%missing/);
    await code.command('File: Compare Active File with Saved');
    await code.sees(DIFF, /%missing/);
    await code.hover(`${DIFF} .editor.original`, 'neg(', 'neg', /neg/);
    await code.click(`${DIFF} .editor.original`, '%missing', '%missing');
    await code.seesNo(STATUS_BAR, /Save to lower/);
    await code.sees(STATUS_BAR, /metal \(given\)/);
    assert.doesNotMatch(await code.textOf(PROBLEMS), /%missing/);
    await code.tab('compared.slir').click();
    await code.command('File: Revert File');
    await code.sees(PROBLEMS, /%missing is not defined/);
  });

  it('does the same for a version from the Timeline', async () => {
    await code.open('mended.slir');
    await code.command('Local History: Create Entry');
    await code.page.getByPlaceholder('Enter the new name of the local history entry').fill('Broken');
    await code.page.keyboard.press('Enter');
    await pickTarget('Select Target', 'metal', 'default');
    await code.command('Problems: Focus on Problems View');
    await code.sees(PROBLEMS, /%missing is not defined/);
    code.write('mended.slir', 'let %right : Int = neg(1 : Int)\n');
    await code.seesNo(PROBLEMS, /%missing/);
    await code.command('Local History: Find Entry to Restore');
    await code.pick('mended.slir');
    await code.pick('Broken');
    await code.hover(`${DIFF} .editor.original`, 'neg(', 'neg', /neg/);
    await code.click(`${DIFF} .editor.original`, '%missing', '%missing');
    await code.command('Slang IR: Show Memory Layout');
    await code.sees(TABS, /Memory Layout of mended\.slir, from Local History \w{4}/);
    await code.pageShows('main', /Target metal \(given\)/);
    assert.doesNotMatch(await code.textOf(PROBLEMS), /%missing/);
  });

  it("lists no errors of a proposed rename or of the clipboard under the file's name", async () => {
    code.write('mended.slir', 'let %wrong : Int = neg(%missing)\n');
    await code.open('mended.slir');
    await code.click(editorOf('mended.slir'), 'let %wrong', 'wrong');
    await code.page.keyboard.press('F2');
    await code.page.locator('.rename-box input').fill('%renamed');
    await code.page.keyboard.press('Control+Enter');
    await code.page.locator('.bulk-edit-panel .monaco-list-row', { hasText: 'renamed' }).click();
    await code.hover(`${DIFF} .editor.modified`, 'neg(', 'neg', /neg/);
    await code.page.getByRole('button', { name: 'Discard' }).click();
    await code.open('mended.slir');
    await code.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await code.page.evaluate((text) => navigator.clipboard.writeText(text), `${REWRITTEN}let %a : Int = neg(%b)`);
    await code.command('File: Compare Active File with Clipboard');
    await code.click(`${DIFF} .editor.original`, 'LOWER-TO-IR', 'LOWER');
    await code.command('Focus on Passes View');
    await code.sees(SIDE_BAR, /mended\.slir, from the clipboard/);
    await code.command('Problems: Focus on Problems View');
    await code.sees(PROBLEMS, /%missing/);
    code.write('mended.slir', 'let %right : Int = neg(1 : Int)\n');
    await code.seesNo(PROBLEMS, /mended/);
  });

  it('switches to the profile that the directive already names', async () => {
    await code.open('switch.slir');
    await pickTarget('Select Target', 'spirv', 'spirv_1_2');
    await code.command('Problems: Focus on Problems View');
    await code.sees(PROBLEMS, /spirv_1_2/);
    await code.page.locator(`${editorOf('switch.slir')} .squiggly-error`).waitFor();
    await code.click(editorOf('switch.slir'), 'targetSwitch', 'targetSwitch');
    await code.showQuickFixes();
    await code.sees('.action-widget', /^[^]{0,30}Switch to the profile spirv_1_6/);
    await code.page.keyboard.press('Enter');
    await code.sees(STATUS_BAR, /spirv spirv_1_6/);
    await code.seesNo(PROBLEMS, /E41011/);
    await code.command('File: Revert File');
  });

  it('says that a dump was compiled for another target than the one chosen', async () => {
    await code.open('for-hlsl.slir');
    await code.sees(STATUS_BAR, /hlsl \(detected\)/);
    await code.command('Slang IR: Select Target');
    await code.sees('.quick-input-list', /hlsl\s*current, this dump was compiled for it/);
    await code.page.keyboard.press('Escape');
    await pickTarget('Select Target', 'metal', 'default');
    await code.sees(TOASTS, /hlsl/);
    await code.sees(PROBLEMS, /contradicts-dump/);
    await code.page.locator('.statusbar-item.warning-kind', { hasText: 'metal (given)' }).waitFor();
    await code.screenshot('contradiction');
    await code.command('View: Toggle Panel Visibility');
  });

  it("does not offer another dump's snapshots for a file of one", async () => {
    await code.open('single.slir');
    await code.sees(STATUS_BAR, /1\/1 LOWER-TO-IR/);
    const item = code.page.locator('.statusbar-item-label', { hasText: 'LOWER-TO-IR' });
    assert.match(await item.getAttribute('class'), /\bdisabled\b/);
  });

  it('brings back a snapshot, its preview, a diff and the Passes view after a reload', async () => {
    await code.openAsDump('on-disk.txt');
    await code.command('View: Keep Editor');
    await code.command('Slang IR: Preview Lowered IR');
    await code.sees(PREVIEW, /Lowered from snapshot 1/);
    await clickPass('simplifyIR');
    await code.sees(`${DIFF} .editor.modified`, /xor/);
    await code.reload();
    await code.sees(`${DIFF} .editor.modified`, /xor/);
    await code.sees(PREVIEW, /Lowered from snapshot 1/);
    await code.sees(PASSES, /simplifyIR\s*\+2 −1/);
    await code.sees(SIDE_BAR, /on-disk\.txt/i);
    await code.screenshot('reloaded');
    await code.page.locator(TABS).first().click();
    await code.hover(PREVIEW, 'func %Lightx5Fshade', 'Lightx5Fshade', /Light\.shade/);
  });

  it('opens the source of a line, though it was closed', async () => {
    await code.open('bit-cast.slir');
    await code.command('Slang IR: Preview Lowered IR');
    await code.sees(PREVIEW, /makeVector/);
    await closeTab('bit-cast.slir');
    await code.reload();
    await code.sees(PREVIEW, /makeVector/);
    await code.click(PREVIEW, 'makeVector', 'makeVector');
    await code.command('Slang IR: Go to Source of This Line');
    await code.sees(editorOf('bit-cast.slir'), /bitCast/);
    await code.sees(STATUS_BAR, /Ln 17,/);
  });

  it('does not list the errors of a closed file again when the server is started anew', async () => {
    await code.open('wrong-size.slir');
    await code.command('Problems: Focus on Problems View');
    await code.command('Slang IR: Preview Lowered IR');
    await code.click(PREVIEW, 'struct %Hit', 'Hit');
    await code.command('Slang IR: Go to Source of This Line');
    await code.sees(PROBLEMS, /E41202/);
    await code.command('View: Close All Editors');
    await code.seesNo(PROBLEMS, /E41202/);
    await code.killLanguageServer();
    await eventually(() => code.languageServers());
    await code.paste('// slir: target=hlsl\nlet %a : Int = neg(%absent)');
    assert.doesNotMatch(await code.sees(PROBLEMS, /%absent/), /E41202/);
    await code.command('View: Revert and Close Editor');
    await code.command('View: Toggle Panel Visibility');
  });

  /** VS Code may scroll a diff whose two sides change one after the other, and draws only the lines in view. */
  const rewrittenDiffShows = (pattern) =>
    eventually(async () => {
      await code.page.locator(`${DIFF} .editor.modified`).hover({ timeout: 5000 });
      await code.page.mouse.wheel(0, -500);
      assert.match(await code.textOf(`${DIFF} .editor.modified`), pattern);
    }, 60_000);

  for (const [what, name] of [
    ['whose tab was closed', 'stream.slir'],
    ['that is read from the disk', 'on-disk.txt'],
  ]) {
    it(`follows a dump ${what} when it is overwritten, and lets it go with its last tab`, async () => {
      if (name.endsWith('.txt')) await code.openAsDump(name);
      else await code.open(name).then(() => code.command('Focus on Passes View'));
      await clickPass('simplifyIR');
      await code.sees(`${DIFF} .editor.modified`, /xor/);
      if (name.endsWith('.slir')) await closeTab(name);
      code.write(name, REWRITTEN);
      assert.doesNotMatch(await code.sees(PASSES, /3\s+brandNewPass.*4\s+simplifyIR/s), /eliminateDeadCode/);
      await rewrittenDiffShows(/sub\(/);
      assert.equal((await code.textOf(TABS)).trim(), `simplifyIR (${name})`);

      code.write(name, REWRITTEN.replace('simplifyIR', 'another'));
      await rewrittenDiffShows(/no longer has simplifyIR/);
      rmSync(join(code.folder, name));
      await code.sees(SIDE_BAR, /is not a file that can be read/);
      code.write(name, STREAM);
      await rewrittenDiffShows(/xor/);
      await code.command('View: Close All Editors');
      await code.seesNo(SIDE_BAR, /simplifyIR|stream\.slir|on-disk/i);
    });
  }

  it('collapses no changed line of a diff whose dump is emptied and filled again', async () => {
    await code.openAsDump('refilled.txt');
    await clickPass('simplifyIR');
    for (let round = 0; round < 5; round++) {
      await rewrittenDiffShows(/xor/);
      code.write('refilled.txt', '');
      await rewrittenDiffShows(/empty|no longer/);
      code.write('refilled.txt', STREAM);
    }
    await rewrittenDiffShows(/xor/);
  });

  it("keeps the reader's place in a dump that is emptied and filled again from a terminal", async () => {
    code.write('redirected.slir', STREAM);
    await code.open('redirected.slir');
    await code.command('Slang IR: Go to Snapshot');
    await code.pick('simplifyIR');
    await code.sees(STATUS_BAR, /5\/6 AFTER simplifyIR/);
    const longer = REWRITTEN + snapshot('AFTER lastPass', shade(2, ...Array(60).fill('add')));
    for (const [text, place] of [
      [longer, /4\/5 AFTER simplifyIR/],
      [STREAM, /5\/6 AFTER simplifyIR/],
    ]) {
      code.write('redirected.slir', '');
      await code.seesNo(editorOf('redirected.slir'), /###/);
      code.write('redirected.slir', text);
      await code.sees(STATUS_BAR, place);
      await code.sees(editorOf('redirected.slir'), /^([^\n]*\n){0,6}### AFTER simplifyIR/);
    }
  });

  it("keeps the reader's pass, and the graph's, in a dump that is written while its tab is behind another", async () => {
    await code.open('behind.slir');
    await code.click(editorOf('behind.slir'), 'func %Lightx5Fshade', 'Lightx5Fshade');
    await code.command('Slang IR: Show Control-Flow Graph');
    await code.pageShows('main', /LOWER-TO-IR/);
    await code.tab(/^behind\.slir/).click();
    await code.command('Slang IR: Go to Snapshot');
    await code.pick('simplifyIR');
    await code.pageShows('main', /simplifyIR.*xor/s);
    await code.command('File: New Untitled Text File');
    await code.seesNo(STATUS_BAR, /simplifyIR/);
    code.write('behind.slir', snapshot('LOWER-TO-IR', shade(2, ...Array(90).fill('add'))) + REWRITTEN);
    await code.pageShows('main', /simplifyIR.*sub\(/s);
    await code.tab(/^behind\.slir/).click();
    await code.sees(STATUS_BAR, /5\/5 AFTER simplifyIR/);
    await code.pageShows('main', /simplifyIR.*sub\(/s);
  });

  it('goes to a snapshot in the half of a split that is active, and names it above the text too', async () => {
    await code.open('other.slir');
    await code.command('View: Split Editor Right');
    await code.sees(TABS, /other\.slir.*other\.slir/s);
    await code.command('Slang IR: Go to Snapshot');
    await code.pick('renumber');
    await code.sees(STATUS_BAR, /3\/6 AFTER renumber/);
    await code.sees('.editor-group-container.active .monaco-breadcrumbs', /AFTER renumber/);
    await code.sees('.editor-group-container >> nth=0 >> .monaco-breadcrumbs', /LOWER-TO-IR/);
  });

  it('does not let the text creep at each rewrite when sticky scroll is on', async () => {
    const dump = snapshot('LOWER-TO-IR', shade(1, ...Array(150).fill('add')));
    const editor = editorOf('sticky.slir');
    code.configure({ 'editor.stickyScroll.enabled': true });
    code.write('sticky.slir', dump);
    await code.open('sticky.slir');
    await code.command('Go to Line/Column');
    await code.page.keyboard.type('80\n');
    await code.sees(editor, /%72/);
    const top = async () => parseInt(await code.textOf(`${editor} .margin-view-overlays .line-numbers`));
    const before = await top();
    code.write('sticky.slir', '');
    await code.seesNo(editor, /add/);
    code.write('sticky.slir', dump);
    // The top line may have been only partly in view.
    await eventually(async () => assert.ok(Math.abs((await top()) - before) <= 1), 60_000);
    code.configure({ 'editor.stickyScroll.enabled': undefined });
  });

  it('keeps the tab of a dump that was opened with one click when a pass is clicked', async () => {
    await code.showExplorer();
    await code.page.locator('.explorer-folders-view .monaco-list-row', { hasText: 'other.slir' }).click();
    await code.sees(STATUS_BAR, /\d\/6 /);
    await code.command('Focus on Passes View');
    await clickPass('simplifyIR');
    await code.sees(TABS, /^other\.slir\s+simplifyIR \(other\.slir\)/);
  });

  it('does not run another pass when the dump is written while the arguments are asked for', async () => {
    code.write('asked.slir', STREAM);
    await code.open('asked.slir');
    await code.click(editorOf('asked.slir'), 'func %Lightx5Fshade', 'Lightx5Fshade');
    await code.command('Slang IR: Run Function');
    await code.sees('.quick-input-title', /Run Light\.shade/);
    code.write('asked.slir', REWRITTEN);
    await code.sees(STATUS_BAR, /1\/4 /);
    await code.page.keyboard.type('1\n');
    await code.sees(TOASTS, /has changed meanwhile/);
  });

  it('shows why a preview is gone, and then the place where its reader was', async () => {
    const dump = snapshot('LOWER-TO-IR', example('dispatch')) + snapshot('AFTER linkIR', helper(1));
    code.write('gone.slir', dump);
    await code.open('gone.slir');
    await code.command('Slang IR: Preview Lowered IR');
    await code.click(PREVIEW, '// slir:', 'slir');
    await code.command('Go to Line/Column');
    await code.page.keyboard.type('70\n');
    await code.seesNo(PREVIEW, /slir:/);
    code.write('gone.slir', snapshot('AFTER another', helper(1)));
    await code.sees(PREVIEW, /This cannot be shown/);
    code.write('gone.slir', dump);
    await code.sees(STATUS_BAR, /Ln 70,/);
  });

  it('names the snapshot whose lowering it lists', async () => {
    code.write('lowered.slir', snapshot('LOWER-TO-IR', example('dispatch')) + snapshot('AFTER linkIR', helper(1)));
    await code.open('lowered.slir');
    await code.command('Slang IR: Show Lowering Step by Step');
    await code.sees(SIDE_BAR, /The lowering of LOWER-TO-IR.*, step by step/);
  });

  it('keeps the steps of a function beside their diff, over a rewrite and a reload', async () => {
    await code.open('other.slir');
    await code.click(editorOf('other.slir'), 'func %Lightx5Fshade', 'Lightx5Fshade');
    await code.command('Slang IR: Follow Through Passes');
    await code.sees(STEPS, /5 simplifyIR/);
    code.write('other.slir', REWRITTEN);
    await code.sees(STEPS, /3 brandNewPass.*4 simplifyIR/s);
    await code.reload();
    await code.sees(STEPS, /3 brandNewPass.*4 simplifyIR/s);
  });

  it('opens the pass that was picked, though the dump was written again meanwhile', async () => {
    code.write('rewritten.slir', STREAM);
    await code.open('rewritten.slir');
    await code.command('Focus on Passes View');
    await code.command('Slang IR: Show What a Pass Changed');
    await code.sees('.quick-input-list', /5\s+simplifyIR/);
    code.write('rewritten.slir', REWRITTEN);
    await code.sees(PASSES, /4\s+simplifyIR/);
    await code.pick('simplifyIR');
    await code.sees(TABS, /simplifyIR \(rewritten\.slir\)/);
  });

  it('takes neither a dump that is cut off nor a function that is gone for the work of a pass', async () => {
    const dump = example('broken-pass');
    code.write('cut.slir', dump);
    await code.open('cut.slir');
    await code.click(editorOf('cut.slir'), 'func %main', 'main');
    await code.command('Slang IR: Follow Through Passes');
    await code.sees(STEPS, /performForceInlining/);
    await closeTab(/^cut\.slir/);
    code.write('cut.slir', dump.slice(0, dump.indexOf('shr(')));
    await code.sees(PASSES, /simplifyIR\s*cut off/);
    await code.sees(STEPS, /simplifyIR\s*cut off/);
    code.write('cut.slir', dump.replaceAll('main', 'other'));
    await code.sees(SIDE_BAR, /The file no longer has main/);
    await rewrittenDiffShows(/neither snapshot has main/);
    code.write('cut.slir', '');
    await code.sees(SIDE_BAR, /cut\.slir: This file is empty/);
  });

  describe('Show IR of This Shader', () => {
    const DUMP = '.monaco-editor[data-uri$="light.spirv.slir"]';
    const slangcPrints = (text, ending = '') => standInCompiler(dirname(code.folder), text, ending);

    async function showIrAgain() {
      await code.click(editorOf('light.slang'), 'uint shade', 'shade');
      await code.command('Slang IR: Show IR of This Shader');
      await code.sees('.quick-input-list', /^spirv spirv_1_5\s*as last time/);
      await code.page.keyboard.press('Enter');
    }

    it("asks for a target that slangc has, and keeps the reader's place on a second run", async () => {
      const { argumentsPath } = slangcPrints(STREAM);
      await code.open('light.slang');
      await code.command('Slang IR: Show IR of This Shader');
      assert.doesNotMatch(await code.sees('.quick-input-list', /cpp/), /^c$/m);
      await code.page.keyboard.press('Escape');
      await pickTarget('Show IR of This Shader', 'spirv', 'spirv_1_5');
      await code.sees(STATUS_BAR, /1\/6 LOWER-TO-IR/);
      assert.equal(
        JSON.parse(readFileSync(argumentsPath, 'utf8')).slice(1).join(' '),
        '-target spirv -profile spirv_1_5 -g -dump-ir',
      );
      await code.command('Slang IR: Go to Snapshot');
      await code.pick('simplifyIR');
      await code.sees(STATUS_BAR, /5\/6 AFTER simplifyIR/);

      slangcPrints(REWRITTEN + snapshot('AFTER lastPass', helper(1) + shade(2, ...Array(40).fill('add'))));
      await showIrAgain();
      await code.sees(STATUS_BAR, /4\/5 AFTER simplifyIR/);
      await code.sees(DUMP, /^([^\n]*\n){0,6}### AFTER simplifyIR/);
      await code.command('Focus on Passes View');
      await code.sees(PASSES, /brandNewPass/);
    });

    it("puts a syntax error on the shader's line, and keeps the last dump", async () => {
      const error =
        "error[E20002]: unexpected token ';'\n --> light.slang:3:15\n  |\n3 |     return x +;\n  |               ^\n";
      slangcPrints(error, 'process.exit(255)');
      await showIrAgain();
      await code.sees(TOASTS, /printed no IR.*unexpected token/s);
      await code.page.keyboard.press('Control+Shift+M');
      const problems = await code.sees(PROBLEMS, /light\.slang.*unexpected token.*Ln 3, Col 15/s);
      assert.doesNotMatch(problems, /slir\s*\(/);
      await code.sees(DUMP, /###/);
      await code.screenshot('shader-error');
    });

    it('shows an internal error that slangc prints on standard output', async () => {
      slangcPrints(STREAM, "fs.writeSync(1, 'internal compiler error: unexpected opcode\\n'); process.exit(1)");
      await showIrAgain();
      await code.sees(TOASTS, /failed with status 1.*internal compiler error: unexpected opcode/s);
      await eventually(async () => assert.doesNotMatch(await code.textOf(PROBLEMS), /unexpected token/));
    });

    it("keeps one shader's errors when another is compiled, and drops them when it is written", async () => {
      code.write('other.slang', 'int other;\n');
      slangcPrints("error[E20002]: unexpected token 'other'\n --> other.slang:1:5\n", 'process.exit(255)');
      await code.open('other.slang');
      await pickTarget('Show IR of This Shader', 'spirv', 'spirv_1_5');
      await code.sees(PROBLEMS, /other\.slang.*token 'other'/s);
      slangcPrints("error[E20002]: unexpected token ';'\n --> light.slang:3:15\n", 'process.exit(255)');
      await code.open('light.slang');
      await showIrAgain();
      assert.match(await code.sees(PROBLEMS, /token ';'/), /token 'other'/);
      code.write('other.slang', '// Nothing.\n');
      await code.seesNo(PROBLEMS, /token 'other'/);
      await code.sees(PROBLEMS, /token ';'/);
    });

    it("keeps slangc's errors over a reload, but not those of a file that was written meanwhile", async () => {
      slangcPrints("error[E20002]: unexpected token 'again'\n --> other.slang:1:5\n", 'process.exit(255)');
      await code.open('other.slang');
      await pickTarget('Show IR of This Shader', 'spirv', 'spirv_1_5');
      await code.sees(PROBLEMS, /token 'again'/);
      await code.open('light.slang');
      await code.reload();
      await code.sees(PROBLEMS, /token ';'.*Ln 3, Col 15.*token 'again'/s);

      await code.page.goto('about:blank');
      code.write('other.slang', '// Written meanwhile.\n');
      await code.load();
      await code.sees(PROBLEMS, /^(?!.*token 'again').*token ';'/s);
    });

    it('puts no error on a shader that was edited while slangc ran', async () => {
      const gate = JSON.stringify(join(code.folder, 'go-on'));
      const ending = `setInterval(() => fs.existsSync(${gate}) && process.exit(255), 50)`;
      slangcPrints("error[E20002]: unexpected token 'late'\n --> light.slang:3:15\n", ending);
      await showIrAgain();
      await code.sees(TOASTS, /Running slangc/);
      await code.click(editorOf('light.slang'), 'uint shade', 'uint');
      await code.page.keyboard.press('Control+Shift+Enter');
      await code.seesNo(PROBLEMS, /token ';'/);
      code.write('go-on', '');
      await code.sees(TOASTS, /printed no IR.*token 'late'/s);
      assert.doesNotMatch(await code.textOf(PROBLEMS), /token 'late'/);
      await code.command('File: Revert File');
    });

    it('ends a run when the next one starts', async () => {
      const { argumentsPath } = slangcPrints(STREAM, 'setInterval(() => {}, 1000)');
      rmSync(argumentsPath);
      await showIrAgain();
      await code.sees(TOASTS, /Running slangc/);
      await eventually(() => readFileSync(argumentsPath));
      slangcPrints(snapshot('AFTER laterRun', helper(1)));
      await showIrAgain();
      await code.sees(DUMP, /AFTER laterRun/);
      await code.seesNo(TOASTS, /Running slangc/);
    });

    it('says that a dump with unsaved edits is still that of the earlier run', async () => {
      await code.click(DUMP, 'AFTER laterRun', 'laterRun');
      await code.page.keyboard.press('Control+Enter');
      await code.sees(STATUS_BAR, /Save to lower/);
      slangcPrints(snapshot('AFTER lastRun', helper(1)));
      await showIrAgain();
      await code.page.locator(`${TOASTS} .monaco-button`, { hasText: 'Discard Them' }).click();
      await code.sees(DUMP, /AFTER lastRun/);
    });

    it("moves slangc's errors with the shader, and drops them when it is deleted", async () => {
      slangcPrints("error[E20002]: unexpected token ';'\n --> light.slang:3:15\n", 'process.exit(255)');
      await showIrAgain();
      await code.sees(PROBLEMS, /light\.slang.*unexpected token/s);
      await code.rename('light.slang', 'lamp.slang');
      await code.sees(PROBLEMS, /lamp\.slang.*unexpected token/s);
      rmSync(join(code.folder, 'lamp.slang'));
      await code.seesNo(PROBLEMS, /unexpected token/);
    });
  });
});

describe('a language server that keeps crashing', () => {
  const code = useWorkbench(() => code.write('stream.slir', STREAM));

  it('leaves no view that would go stale, and all come back with a reload', async () => {
    await code.open('stream.slir');
    await code.sees(STATUS_BAR, /hlsl/);
    await code.command('Slang IR: Lower to Target');
    await code.pick('cuda');
    await code.pick('default');
    await code.sees(PREVIEW, /Lowered from/);
    await code.command('Focus on Passes View');
    await code.sees(PASSES, /simplifyIR/);

    await eventually(async () => {
      await code.killLanguageServer().catch(() => undefined);
      assert.match(await code.textOf(SIDE_BAR), /was not started again/);
    }, 120_000);
    await code.seesNo(PASSES, /simplifyIR/);
    await code.sees(PREVIEW, /^\/\/ The language server has crashed/);
    await code.sees(STATUS_BAR, /Slang IR has stopped/);
    await code.seesNo(STATUS_BAR, /cuda/);
    await code.screenshot('server-lost');

    await code.reload();
    await code.sees(PASSES, /simplifyIR/);
    await code.sees(PREVIEW, /Lowered from/);
    await code.seesNo(STATUS_BAR, /has stopped/);
  });
});

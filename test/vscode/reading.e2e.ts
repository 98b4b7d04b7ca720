import assert from 'node:assert/strict';
import { clampProgram, clampStream, SHADER } from '../support/debug-dumps';
import { snapshot } from '../support/dumps';
import { eventually } from '../support/eventually';
import { earlyExits, LOOP } from '../support/graphs';
import { DIFF, editorOf, PASSES, PROBLEMS, SIDE_BAR, STATUS_BAR, TABS, TOASTS, useWorkbench } from './workbench';

const SELECTED = '.block[aria-selected="true"] .heading';
const ACTIVE_TAB = '.editor-group-container.active .tab.active';

const returning = (name, value) => `func %${name} : Func(Int)\n{\nblock %entry:\n    return_val(${value} : Int)\n}\n`;
const calling = (name, callee) =>
  `func %${name} : Func(Int)\n{\nblock %entry:\n    let %got : Int = call %${callee}()\n    return_val(%got)\n}\n`;
const twoPasses = (padding) =>
  snapshot('AFTER first', clampProgram() + padding) + snapshot('AFTER second', clampProgram());

describe('reading a dump in a real VS Code', () => {
  const code = useWorkbench((code) => {
    code.write('clamp.slang', SHADER);
    code.write('good.slir', clampStream(255));
    code.write('guilty.slir', clampStream(256));
    code.write('typo.slir', clampStream(255).replace('ifElse(%2, %3, %4', 'ifElse(%2, %3 %4'));
    code.write('loop.slir', `${LOOP}${earlyExits(500)}`);
    code.write('replaced.slir', returning('one', 1));
    code.write('longer.slir', twoPasses(''));
    const filler = snapshot('AFTER filler', `// ${'x'.repeat(200)}\n`.repeat(6000));
    const passes = ['first', 'second', 'third'].map((name) => snapshot(`AFTER ${name}`, returning(`${name}Only`, 1)));
    code.write('unsaved.slir', twoPasses('') + snapshot('AFTER last', returning('last', 1)));
    code.write('halves.slir', LOOP);
    code.write('calls.slir', returning('inner', 1) + calling('middle', 'inner') + calling('outer', 'middle'));
    code.write('stops.slir', twoPasses('').replaceAll('call %clampToByte', 'someFutureOpcode'));
    code.write('large.slir', passes.join(filler));
  });

  const graph = () => code.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const graphShows = (selector, pattern) =>
    eventually(async () => assert.match((await graph().locator(selector).allInnerTexts()).join('\n'), pattern), 60_000);

  it("goes from a guilty pass to its graph, and to the shader's line", async () => {
    await code.open('guilty.slir');
    await code.sees(STATUS_BAR, /LOWER-TO-IR/);
    await code.command('Slang IR: Find the Pass That Changed the Result');
    await code.sees(DIFF, /unconditionalBranch\(%5, 256/);
    await code.command('Notifications: Clear All Notifications');
    await code.click(`${DIFF} .editor.modified`, 'ifElse', 'ifElse');
    await code.command('Slang IR: Show Control-Flow Graph');
    await graphShows('.block.changed', /^%3 · changed\n− unconditionalBranch\(%5, 255 : UInt\)\n\+ .*256 : UInt\)$/);
    await graph().locator('.line.added').click();
    await code.screenshot('graph-of-a-diff');
    await code.page.keyboard.press('s');
    await code.sees(ACTIVE_TAB, /^clamp\.slang/);
    await code.sees(STATUS_BAR, /Ln 6, Col 9/);
    await code.screenshot('shader-line');
  });

  it("shows the shader's line in a hover, goes back from it, and hides debug instructions", async () => {
    const dump = editorOf('good.slir');
    await code.open('good.slir');
    await code.hover(dump, 'cmpGT', 'cmpGT', /clamp\.slang:5: if \(x > 255\)/);
    await code.screenshot('shader-hover');
    await code.click(dump, 'cmpGT', 'cmpGT');
    code.write('clamp.slang', `// Edited since.\n${SHADER}`);
    await code.command('Slang IR: Go to Shader Source');
    await code.sees(ACTIVE_TAB, /clamp \(embedded\)\.slang/);
    await code.sees(STATUS_BAR, /Ln 5, Col 5/);
    await code.command('Slang IR: Show Instructions of This Line');
    const highlights = code.page.locator(`${dump} .view-overlays .cdr[class*="TextEditorDecorationType"]`);
    await eventually(async () => assert.equal(await highlights.count(), 3));
    await code.screenshot('instructions-of-a-line');
    await code.page.keyboard.press('ArrowDown');
    await eventually(async () => assert.equal(await highlights.count(), 0));

    await code.click(dump, 'cmpGT', 'cmpGT');
    await code.command('Slang IR: Toggle Debug Instructions');
    assert.doesNotMatch(await code.sees('.monaco-editor[data-uri*="without-debug-info"]', /cmpGT/), /Debug/);
    await code.screenshot('debug-instructions-hidden');
    await code.command('Slang IR: Toggle Debug Instructions');
    await code.sees(ACTIVE_TAB, /^good\.slir/);
  });

  it('lists in the outline of a large dump each snapshot that is visited', async () => {
    await code.open('large.slir');
    for (const name of ['first', 'second', 'third']) {
      await code.command('Slang IR: Go to Snapshot');
      await code.pick(name);
      // A lens that appears moves the line from under the pointer.
      await eventually(async () => {
        await code.click(editorOf('large.slir'), `func %${name}Only`, 'Only');
        await code.page.waitForTimeout(600);
        assert.match(await code.textOf('.monaco-breadcrumbs'), new RegExp(`${name}Only`));
      }, 60_000);
    }
  });

  it('keeps the error of an unsaved edit in a later pass through a reload, a rename and a new server', async () => {
    const afterwards = async (name) => {
      await code.command('Focus on Problems View');
      await code.sees(PROBLEMS, new RegExp(`${name}.*%lost is not defined`, 's'));
    };
    await code.open('unsaved.slir');
    await code.sees(STATUS_BAR, /1\/3 /);
    await code.page.keyboard.press('Control+End');
    for (let line = 0; line < 2; line++) await code.page.keyboard.press('ArrowUp');
    await code.page.keyboard.press('End');
    await code.page.keyboard.insertText(' let %a : Int = neg(%lost)');
    await afterwards('unsaved');
    // VS Code backs an edit up only after a pause.
    await code.page.waitForTimeout(4000);
    await code.reload();
    await afterwards('unsaved');
    await code.rename('unsaved.slir', 'moved.slir');
    await afterwards('moved');
    await code.page.locator(`${PROBLEMS} .monaco-list-row`, { hasText: '%lost' }).dblclick();
    const [old] = await code.languageServers();
    await code.killLanguageServer();
    await eventually(async () => assert.notEqual((await code.languageServers())[0], old), 60_000);
    await code.hover(editorOf('moved.slir'), 'func %last', 'last', /last/);
    await afterwards('moved');
    await code.click(editorOf('moved.slir'), 'func %last', 'last');
    await code.command('File: Revert File');
    await code.seesNo(PROBLEMS, /%lost/);
    await code.command('View: Toggle Panel Visibility');
  });

  it('expands a call hierarchy after the server has restarted', async () => {
    const rows = `${SIDE_BAR} .monaco-list-row`;
    await code.open('calls.slir');
    // The lenses push the lines down.
    await code.sees('.codelens-decoration', /Run/);
    await code.click(editorOf('calls.slir'), 'func %inner', 'inner');
    await code.command('Calls: Show Call Hierarchy');
    await code.sees(rows, /middle/);
    const [old] = await code.languageServers();
    await code.killLanguageServer();
    await eventually(async () => assert.notEqual((await code.languageServers())[0], old), 60_000);
    await code.hover(editorOf('calls.slir'), 'func %inner', 'inner', /inner/);
    await code.page.locator(rows, { hasText: 'middle' }).locator('.monaco-tl-twistie').click();
    await code.sees(rows, /outer/);
  });

  it("says when the line of a run's stop is a tab's, and not the file's", async () => {
    await code.openAsDump('stops.slir');
    await code.command('Slang IR: Toggle Debug Instructions');
    await code.click('.monaco-editor[data-uri*="without-debug-info"]', 'func %main', 'main');
    await code.command('Slang IR: Run Function');
    await code.sees('.quick-input-widget', /words of the buffer/);
    await code.page.locator('.quick-input-widget input').first().fill('0');
    await code.page.keyboard.press('Enter');
    await code.page.locator(`${TOASTS} .monaco-button`, { hasText: 'Show Output' }).click();
    await code.sees('.part.panel .monaco-editor', /in main, at line \d+ of the tab/);
    await code.command('View: Toggle Panel Visibility');
  });

  it("shows a line's instructions in the reader's pass, though the dump was written again meanwhile", async () => {
    const dump = editorOf('longer.slir');
    const crumbs = '.editor-group-container >> nth=0 >> .monaco-breadcrumbs';
    await code.open('longer.slir');
    await code.command('Slang IR: Go to Snapshot');
    await code.pick('second');
    await code.sees(dump, /^### AFTER second/);
    await code.click(dump, 'cmpGT', 'cmpGT');
    await code.command('Slang IR: Go to Shader Source');
    await code.sees(ACTIVE_TAB, /^clamp.*\.slang/);
    code.write('longer.slir', twoPasses('\n'.repeat(200)));
    await code.sees(`${dump} .active-line-number`, /^2\d\d$/);
    await code.command('Slang IR: Show Instructions of This Line');
    await code.page.locator(`${dump} .view-overlays .cdr[class*="TextEditorDecorationType"]`).first().waitFor();
    await code.sees(crumbs, /AFTER second/);

    // Now with the dump's tab in the background.
    await code.click(dump, 'cmpGT', 'cmpGT');
    await code.command('Slang IR: Go to Shader Source');
    await code.sees(ACTIVE_TAB, /^clamp.*\.slang/);
    await code.command('View: Join All Editor Groups');
    await code
      .tab(/^clamp.*\.slang/)
      .first()
      .click();
    await code.page.locator(dump).waitFor({ state: 'detached' });
    await code.command('Focus on Passes View');
    code.write('longer.slir', snapshot('AFTER earliest', clampProgram()) + twoPasses('\n'.repeat(400)));
    await code.sees(PASSES, /earliest/);
    await code.command('View: Focus Active Editor Group');
    await code.command('Slang IR: Show Instructions of This Line');
    await code.sees(STATUS_BAR, /3\/3 AFTER second/);
    await code.showExplorer();
  });

  it('keeps the graph and the cursor together, by mouse and by keys, in both themes and after a reload', async () => {
    const dump = editorOf('loop.slir');
    await code.open('loop.slir');
    await code.click(dump, 'cmpLT', 'cmpLT');
    await code.command('Slang IR: Show Control-Flow Graph');
    await graphShows(SELECTED, /^%head · loop header/);
    await code.page.keyboard.press('ArrowDown');
    await graphShows(SELECTED, /^%body/);
    await code.page.keyboard.press('ArrowRight');
    await graphShows(SELECTED, /^%exit/);
    await code.page.keyboard.press('Enter');
    await code.sees(STATUS_BAR, /Ln 17, Col 1/);
    await code.click(dump, 'add(%i', 'add');
    await graphShows('.line.selected', /add\(%i/);
    await code.screenshot('graph-dark');

    code.configure({ 'workbench.colorTheme': 'Light Modern' });
    await code.page.locator('.monaco-workbench.vs').waitFor();
    await code.reload();
    await graphShows(SELECTED, /^%next/);
    await code.screenshot('graph-light');

    await code.click(dump, 'cmpEQ(%x, 1 ', 'cmpEQ');
    await graphShows('header', /search\s+loop\.slir\s+503 blocks/);
    await code.screenshot('graph-500-blocks');
    await graph().locator('.link').first().click();
    await graphShows(SELECTED, /^%exit/);
    await code.screenshot('graph-500-blocks-end');
  });

  it('keeps the graph on the left side of a diff when the focus leaves that, and goes back there', async () => {
    const before = returning('kept', 1) + returning('dropped', 2);
    code.write('dropped.slir', snapshot('AFTER one', before) + snapshot('AFTER two', returning('kept', 3)));
    code.configure({ 'diffEditor.useInlineViewWhenSpaceIsLimited': false });
    await code.open('dropped.slir');
    await code.command('Focus on Passes View');
    await code.sees(PASSES, /two\+1 −\d/);
    await code.page.locator(PASSES, { hasText: 'two' }).click();
    await code.hover(`${DIFF} .editor.original`, 'return_val(2', 'return_val', /return_val/);
    await code.page.keyboard.press('Escape');
    await code.click(`${DIFF} .editor.original`, 'return_val(2', 'return_val');
    await code.sees(STATUS_BAR, /AFTER one/);
    await code.command('Slang IR: Show Control-Flow Graph');
    await graphShows('main', /return_val\(2/);
    await graph().locator('.block .heading').first().dblclick();
    await code.sees(ACTIVE_TAB, /two/);
    await code.sees(STATUS_BAR, /AFTER one/);
    assert.match(await code.textOf(TABS), /Graph of dropped/);
    // The second click on the right does not move that side's cursor.
    for (let round = 0; round < 2; round++) {
      await code.click(`${DIFF} .editor.original`, 'return_val(2', 'return_val');
      await code.sees(TABS, /Graph of dropped/);
      await code.click(`${DIFF} .editor.modified`, 'return_val(3', 'return_val');
      await code.sees(TABS, /Graph of kept/);
    }
    code.configure({ 'diffEditor.useInlineViewWhenSpaceIsLimited': undefined });
  });

  it("shows a line's instructions on the side of a diff that was last used, from a tab of the same group", async () => {
    code.configure({ 'diffEditor.useInlineViewWhenSpaceIsLimited': false });
    code.write('clamp.slang', SHADER);
    await code.open('clamp.slang');
    await code.click(editorOf('clamp.slang'), 'if (x > 255', '255');
    await code.page.locator('.explorer-folders-view .monaco-list-row', { hasText: 'guilty.slir' }).dblclick();
    await code.sees(STATUS_BAR, /LOWER-TO-IR/);
    await code.command('Slang IR: Find the Pass That Changed the Result');
    await code.sees(DIFF, /unconditionalBranch\(%5, 256/);
    await code.command('Notifications: Clear All Notifications');
    await code.hover(`${DIFF} .editor.original`, 'Branch(%5, 255', 'Branch', /unconditionalBranch/);
    await code.page.keyboard.press('Escape');
    await code.click(`${DIFF} .editor.original`, 'Branch(%5, 255', 'Branch');
    await code.sees(STATUS_BAR, /\b2\/\d AFTER/);
    await code.tab(/^clamp\.slang/).click();
    await code.command('Slang IR: Show Instructions of This Line');
    await code.page.locator(`${DIFF} .editor.original .cdr[class*="TextEditorDecorationType"]`).first().waitFor();
    await code.sees(STATUS_BAR, /Line 5 became 3 lines of IR/);
    await code.sees(STATUS_BAR, /\b2\/\d AFTER/);
    code.configure({ 'diffEditor.useInlineViewWhenSpaceIsLimited': undefined });
  });

  it('moves the cursor from the graph in the split that was last used', async () => {
    const splits = '.editor-group-container:has(.monaco-editor[data-uri$="halves.slir"])';
    await code.open('halves.slir');
    await code.sees('.codelens-decoration', /Run/);
    await code.click(editorOf('halves.slir'), 'cmpLT', 'cmpLT');
    await code.command('View: Split Editor Right');
    const lines = code.page.locator(`${splits} .active-line-number`);
    await eventually(async () => assert.equal(await lines.count(), 2));
    const [start] = await lines.allInnerTexts();
    await code.command('Slang IR: Show Control-Flow Graph');
    await graphShows(SELECTED, /^%head/);
    await code.page.keyboard.press('ArrowDown');
    await eventually(async () =>
      assert.deepEqual(
        (await lines.allInnerTexts()).map((line) => line === start),
        [true, false],
      ),
    );
  });

  it('keeps the graph to its function from pass to pass, and names the pass', async () => {
    const key = 'let %k : _ = key\n';
    const versions = [returning('f', 1), returning('f', 2), key + returning('f', 2)];
    code.write('passes.slir', versions.map((text, at) => snapshot(`AFTER pass${at}`, text)).join(''));
    await code.open('passes.slir');
    await code.click(editorOf('passes.slir'), 'return_val(1', 'return_val');
    await code.command('Slang IR: Show Control-Flow Graph');
    await graphShows('header', /pass0 \(passes\.slir\)/);
    const showPass = async (name) => {
      await code.command('View: Focus First Editor Group');
      await code.command('Focus on Passes View');
      await code.page.locator(PASSES, { hasText: name }).click();
    };
    await showPass('pass1');
    await graphShows('header', /Diff of pass1 \(passes\.slir\).*1 changed/s);
    await showPass('pass2');
    await graphShows('header', /Diff of pass2 \(passes\.slir\).*0 changed/s);
    await code.screenshot('graph-from-pass-to-pass');
  });

  it('draws the graph again when a file that has no tab is overwritten', async () => {
    await code.open('replaced.slir');
    await code.click(editorOf('replaced.slir'), 'return_val', 'return_val');
    await code.command('Slang IR: Show Control-Flow Graph');
    await graphShows('.block', /return_val\(1 /);
    await code.page.locator(TABS, { hasText: 'replaced.slir' }).click({ button: 'middle' });
    await code.seesNo(TABS, /replaced/);
    // VS Code's watcher starts a moment after the tab closes, and misses a write before that.
    await eventually(async () => {
      code.write('replaced.slir', returning('two', 2));
      await graph()
        .locator('.block', { hasText: /return_val\(2\s/ })
        .waitFor({ timeout: 5000 });
    }, 60_000);
    await code.sees(TABS, /Graph of two/);
  });

  it('says that the graph of a function with a syntax error may lack edges', async () => {
    await code.open('typo.slir');
    await code.click(editorOf('typo.slir'), 'func %clampToByte', 'clampToByte');
    await code.command('Slang IR: Show Control-Flow Graph');
    await code.pageShows('.caveat', /syntax error, so blocks or edges may be missing/);
    await code.screenshot('graph-syntax-error');
  });

  it('compares two dumps from the Explorer', async () => {
    await code.showExplorer();
    const row = (name) => code.page.locator('.explorer-folders-view .monaco-list-row', { hasText: name });
    await row('good.slir').click();
    await row('guilty.slir').click({ modifiers: ['Control'] });
    await row('guilty.slir').click({ button: 'right' });
    await code.page.getByRole('menuitem', { name: 'Compare Dumps' }).click({ delay: 300 });
    await code.sees(TOASTS, /first differ in AFTER simplifyIR/);
    await code.sees(TABS, /simplifyIR \(good\.slir ↔ guilty\.slir\)/);
    await code.sees(DIFF, /%5, 256/);
    await code.screenshot('two-dumps');
  });
});

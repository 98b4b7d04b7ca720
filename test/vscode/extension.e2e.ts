import assert from 'node:assert/strict';
import { appendFileSync, cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { helper, shade, snapshot, STREAM } from '../support/dumps';
import { eventually } from '../support/eventually';
import { standInCompiler } from '../support/stand-in-compiler';
import {
  DIFF,
  editorOf,
  HOVER,
  PASSES,
  PREVIEW,
  PROBLEMS,
  SIDE_BAR,
  STATUS_BAR,
  STEPS,
  TOASTS,
  useWorkbench,
} from './workbench';

describe('the packaged extension in a real VS Code', () => {
  let page, compiler;

  const code = useWorkbench(() => {
    page = code.page;
    cpSync('examples', code.folder, { recursive: true, filter: (path) => !path.includes('errors') });
    cpSync('examples/errors', code.folder, { recursive: true });
    code.write('stream.slir', STREAM);
    code.write('light.slang', 'uint shade(uint x) { return x + 3; }\n');
    code.write('huge.slir', STREAM);
    const bulk = Array.from({ length: 4000 }, (_, at) => `[nameHint("k${at}")]\nlet  %k${at}\t: _\t= key\n`).join('');
    for (let pass = 0; pass < 400; pass++)
      appendFileSync(join(code.folder, 'huge.slir'), snapshot(`AFTER bulk${pass}`, bulk + helper(1)));
    appendFileSync(join(code.folder, 'huge.slir'), snapshot('AFTER lastPass', shade(7, 'sub') + bulk + helper(1)));
    compiler = standInCompiler(dirname(code.folder), STREAM, 'process.exit(3)');
  });

  it('highlights a file, and reports a name error as it is typed', async () => {
    const editor = editorOf('result.slir');
    await code.open('result.slir');
    await code.sees(STATUS_BAR, /hlsl \(assumed\)/);
    const colours = await page
      .locator(`${editor} .view-line span[class^="mtk"]`)
      .evaluateAll((spans) => spans.map((span) => getComputedStyle(span).color));
    assert.ok(new Set(colours).size >= 6, `only ${[...new Set(colours)]}`);
    await code.click(editor, 'return_val(%failure)', 'failure');
    await page.keyboard.type('x');
    await page.locator(`${editor} .squiggly-error`).waitFor();
    await code.hover(editor, 'return_val(%fai', 'fai', /is not defined\. Did you mean %failure\?/);
    await code.command('File: Revert File');
    await code.hover(editor, 'func %halve', 'Result', /12 bytes.*tag.*anyValue/s);
    await code.screenshot('result');
  });

  it('shows lowering errors in Problems on opening, on each save and on a reload', async () => {
    const editor = editorOf('E41202-bit-cast-size.slir');
    await code.open('E41202-bit-cast-size.slir');
    await page.keyboard.press('Control+Shift+M');
    await code.sees(PROBLEMS, /Hit is 6 bytes and Vec\(UInt, 2\) is 8 bytes.*E41202.*Ln 15, Col 39/s);
    await code.screenshot('problems');
    await code.click(editor, 'field(%material, UInt16)', 'UInt16');
    await page.keyboard.press('Control+D');
    await page.keyboard.type('Double');
    await page.keyboard.press('Escape');
    await page.keyboard.press('Control+S');
    await code.sees(PROBLEMS, /Hit is 16 bytes/);
    const path = join(code.folder, 'E41202-bit-cast-size.slir');
    writeFileSync(path, readFileSync(path, 'utf8').replace('Double', 'UInt8'));
    await code.sees(PROBLEMS, /Hit is 5 bytes/);
    await code.command('View: Toggle Panel Visibility');
  });

  it('lowers to a picked target, beside the source, and refreshes on save', async () => {
    const editor = editorOf('target-switch.slir');
    await code.open('target-switch.slir');
    await code.command('Slang IR: Lower to Target');
    await code.pick('hlsl');
    await code.sees('.quick-input-title', /profile/);
    await code.pick('sm_6_5');
    const lowered = await code.sees(PREVIEW, /target=hlsl profile=sm_6_5.*return_val\(64 : UInt\)/s);
    assert.doesNotMatch(lowered, /targetSwitch|32 : UInt/);
    await code.hover(PREVIEW, 'func %waveSize', 'UInt', /4 bytes/);
    await code.click(editor, 'return_val(64', '64');
    await page.keyboard.type('0');
    await page.keyboard.press('Control+S');
    await code.sees(PREVIEW, /return_val\(604 : UInt\)/);
    await code.screenshot('lower-to-target');
    await code.command('Slang IR: Select Target');
    await code.pick('Clear my choice');
  });

  it('changes the target from the status bar, and the preview follows', async () => {
    await code.open('target-switch.slir');
    await page.locator('.editor-actions [aria-label^="Preview Lowered IR"]').click();
    await code.sees(PREVIEW, /return_val\(32 : UInt\)/);
    await page.locator('.statusbar-item', { hasText: 'spirv spirv_1_4' }).click();
    await code.pick('spirv');
    await code.sees('.quick-input-title', /profile/);
    await code.pick('spirv_1_0');
    await code.sees(PREVIEW, /return_val\(1 : UInt\)/);
    await code.sees(STATUS_BAR, /spirv spirv_1_0/);
  });

  it('runs a function from its lens, and remembers the arguments', async () => {
    await code.open('dispatch.slir');
    const lens = page.locator('.codelens-decoration a', { hasText: 'Run' }).first();
    await lens.click();
    await code.sees('.quick-input-title', /Run areaOf\(shape: IShape\)/);
    await page.locator('.quick-input-widget input').first().fill('Rect{4, 1.5}');
    await page.keyboard.press('Enter');
    await code.sees(TOASTS, /areaOf\(Rect\{4, 1.5\}\): 6 before lowering, 6 after\. Ran dispatch.slir, for hlsl/);
    await lens.click();
    await eventually(async () =>
      assert.equal(await page.locator('.quick-input-widget input:visible').first().inputValue(), 'Rect{4, 1.5}'),
    );
    await code.screenshot('run');
  });

  it('opens each step of the lowering as a diff', async () => {
    await code.open('dispatch.slir');
    await code.command('Slang IR: Show Lowering Step by Step');
    const steps = await code.sees(STEPS, /specialize-dispatch/);
    assert.doesNotMatch(steps, /lower-bit-cast/);
    await code.sees(SIDE_BAR, /The lowering, step by step/);
    await page.locator(STEPS, { hasText: 'specialize-dispatch' }).click();
    await code.sees(DIFF, /SequentialIDDecoration|witness_table_id_t/);
    assert.equal(await page.locator('.quick-input-widget:visible').count(), 0);
    await code.screenshot('steps');
  });

  for (const theme of ['Light', 'Dark']) {
    describe(`in the ${theme.toLowerCase()} theme`, () => {
      before(async () => {
        code.configure({ 'workbench.colorTheme': `${theme} Modern` });
        await page.locator(`.monaco-workbench.${theme === 'Dark' ? 'vs-dark' : 'vs'}`).waitFor();
      });

      it('draws an any-value, and raises its size with a quick fix', async () => {
        const editor = editorOf('E41019-does-not-fit.slir');
        await code.open('E41019-does-not-fit.slir');
        await code.hover(editor, 'let %ILight', 'ILight', /16 bytes \(declared\).*Spot.*4 bytes over/s);
        const widths = await page
          .locator(`${HOVER} img`)
          .evaluateAll((images) => images.map((image) => image.naturalWidth));
        assert.deepEqual(
          widths.map((width) => width > 300),
          [true, true],
        );
        await code.screenshot(`any-value-${theme}`);
        await page.keyboard.press('Escape');
        await code.click(editor, 'field(%angle', 'angle');
        await code.showQuickFixes();
        await code.sees('.action-widget', /Raise AnyValueSize to 20 bytes/);
        await code.screenshot(`quick-fix-${theme}`);
        await page.keyboard.press('Enter');
        await code.sees(editor, /AnyValueSize\(20 : Int\)/);
        await code.command('File: Revert File');
      });

      it('dims the cases that the target discards', async () => {
        const editor = editorOf('E41011-profile-too-old.slir');
        await code.open('E41011-profile-too-old.slir');
        await code.sees(`${editor} .squiggly-inline-unnecessary`, /%modern.*%direct/s);
        await code.screenshot(`dimming-${theme}`);
        await code.hover(editor, 'targetSwitch', 'targetSwitch', /spirv_1_0–spirv_1_5.*E41011/s);
        await code.screenshot(`switch-${theme}`);
      });

      it('links the source and its preview both ways', async () => {
        const editor = editorOf('bit-cast.slir');
        await code.open('bit-cast.slir');
        await code.command('Slang IR: Preview Lowered IR');
        await code.sees(PREVIEW, /makeVector/);
        await code.click(editor, 'let %words', 'words');
        const highlighted = page.locator(`${PREVIEW} .view-overlays [class*="TextEditorDecorationType"]`);
        await eventually(async () => assert.equal(await highlighted.count(), 5));
        await code.command('Delete Line');
        await eventually(async () => assert.equal(await highlighted.count(), 0));
        await code.command('File: Revert File');
        await code.command('View: Toggle Primary Side Bar Visibility');
        await code.hover(editor, 'let %words', 'bitCast', /Sample, 8 bytes.*8 bytes.*padding/s);
        await code.screenshot(`source-link-${theme}`);
        await page.keyboard.press('Escape');
        await code.click(editor, 'let %flags', 'key');
        await code.click(PREVIEW, 'makeVector', 'makeVector');
        await code.command('Slang IR: Go to Source of This Line');
        await code.sees(STATUS_BAR, /Ln 17,/);
      });
    });
  }

  it('offers the linked snapshot from the preview of an unlinked one, and follows a function', async () => {
    await code.open('stream.slir');
    await code.sees(STATUS_BAR, /1\/6 LOWER-TO-IR/);
    await code.command('Slang IR: Preview Lowered IR');
    await code.sees(PREVIEW, /snapshot 1 \(LOWER-TO-IR\).*provisional/s);
    await page.locator(`${PREVIEW} .codelens-decoration a`, { hasText: 'Lower the linked program' }).click();
    await code.sees(PREVIEW, /snapshot 2 \(AFTER linkIR\).*already chosen/s);
    await code.click(editorOf('stream.slir'), '### AFTER linkIR', 'linkIR');
    await code.command('Slang IR: Lower to Target');
    await page.locator('.quick-input-widget input[placeholder*="already chosen its target switches"]').waitFor();
    await page.keyboard.press('Escape');
    await code.click(editorOf('stream.slir'), 'func %helper', 'helper');
    await code.command('Slang IR: Follow Through Passes');
    await code.sees(STEPS, /1 LOWER-TO-IR.*appears.*6 eliminateDeadCode.*vanishes/s);
    await code.screenshot('follow');
  });

  it('opens a dump of over 50 MiB, and shows the diff of a pass', async () => {
    assert.ok(statSync(join(code.folder, 'huge.slir')).size > 50 * 1024 * 1024);
    await code.openAsDump('huge.slir');
    await code.sees(STATUS_BAR, /1\/407 LOWER-TO-IR/);
    await code.hover(PREVIEW, 'func %Lightx5Fshade', 'Lightx5Fshade', /Light\.shade/);
    const rows = await code.sees(PASSES, /simplifyIR\s*\+2 −1.*implicit conversion.*lastPass\s*\+\d+ −0/s);
    assert.doesNotMatch(rows, /renumber|idle|bulk7/);
    await page.locator(PASSES, { hasText: 'lastPass' }).click();
    await code.sees(`${DIFF} .editor.modified`, /sub\(%x, 3 : UInt\)/);
    await code.screenshot('huge-dump');
  });

  it('says what to do with such a dump when it is opened as text', async () => {
    await code.showExplorer();
    await page.locator('.explorer-folders-view .monaco-list-row', { hasText: 'huge.slir' }).dblclick();
    await page.getByRole('button', { name: 'Open Anyway' }).click();
    await code.sees(editorOf('huge.slir'), /LOWER-TO-IR/);
    await code.command('Slang IR: Preview Lowered IR');
    await code.sees(TOASTS, /50 MiB.*Open IR Dump/s);
    await code.command('Slang IR: Find the Pass That Changed the Result');
    await code.sees(PASSES, /simplifyIR/);
    await code.tab(/^huge\.slir$/).click();
    await code.click(editorOf('huge.slir'), 'LOWER-TO-IR', 'LOWER');
    await page.keyboard.type('x');
    await code.sees(SIDE_BAR, /huge\.slir, as saved/);
    await code.command('File: Revert File');
    await code.seesNo(SIDE_BAR, /as saved/);
  });

  it('says how to set a missing compiler, and shows what a failing one printed', async () => {
    code.configure({ 'slir.slangc.path': join(code.folder, 'no-such-compiler') });
    await code.open('light.slang');
    await code.command('Slang IR: Show IR of This Shader');
    await code.pick('cuda');
    await code.sees('.quick-input-title', /profile/);
    await code.pick('default');
    await code.sees(TOASTS, /was not found.*slir\.slangc\.path/s);
    code.configure({
      'slir.slangc.path': `\${workspaceFolder}/${relative(code.folder, compiler.path)}`,
      'slir.slangc.arguments': ['-D', 'A=$(b c)'],
    });
    // The new settings take a moment to arrive.
    await eventually(async () => {
      // Of notifications that come in quick succession, VS Code shows only the first few as toasts.
      await page.waitForTimeout(2000);
      await code.command('Notifications: Clear All Notifications');
      await code.command('Slang IR: Show IR of This Shader');
      await code.pick('as last time', 'cuda');
      assert.match(await code.sees(TOASTS, /was not found|failed with/), /failed with status 3/);
    });
    await code.sees('.monaco-editor[data-uri$=".slir"]', /### LOWER-TO-IR:/);
    assert.deepEqual(JSON.parse(readFileSync(compiler.argumentsPath, 'utf8')).slice(-3), [
      '-D',
      'A=$(b c)',
      '-dump-ir',
    ]);
    await code.screenshot('shader');
  });
});

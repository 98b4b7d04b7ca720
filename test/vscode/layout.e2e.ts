import assert from 'node:assert/strict';
import { snapshot, STREAM } from '../support/dumps';
import { eventually } from '../support/eventually';
import { example } from '../support/ir';
import { LINKED_SETTINGS } from '../support/parameters';
import { editorOf, PASSES, STATUS_BAR, TOASTS, TABS, useWorkbench } from './workbench';

const BUFFERS = example('buffers');
const EDITOR = editorOf('buffers.slir');

describe('the memory layout page', () => {
  const code = useWorkbench((code) => {
    code.write('buffers.slir', BUFFERS);
    code.write('linked.slir', LINKED_SETTINGS.replace('let %a', '[nameHint("<img src=x>")] let %a'));
  });
  const page = () => code.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const shows = (selector, pattern) =>
    eventually(
      async () => assert.match(await page().locator(selector).first().innerText({ timeout: 2000 }), pattern),
      40_000,
    );
  const row = (name) => `#parameter-0 tr:has(button:text-is("${name}"))`;
  const lineOf = (text) => BUFFERS.slice(0, BUFFERS.indexOf(text)).split('\n').length;

  it('is what the hover of a struct leads with', async () => {
    await code.open('buffers.slir');
    await code.hover(
      EDITOR,
      'struct %Light',
      'Light',
      /48 bytes in the constant buffer settings · std140 layout on spirv/,
    );
    await code.screenshot('layout-hover-struct');
    await code.hover(EDITOR, 'let %settings', 'settings', /176 bytes.*Differs on hlsl/s);
    await code.screenshot('layout-hover-buffer');
  });

  it('draws two targets to one scale, in both themes', async () => {
    await code.command('View: Close Primary Side Bar');
    await code.command('Slang IR: Show Memory Layout');
    await shows(row('weights'), /≠.*at 32 · 32 B, stride 16.*at 16 · 20 B, stride 16/s);
    const widthOf = async (name, column) =>
      (await page().locator(`.cell[title^="${name}:"]`).nth(column).boundingBox()).width + 2;
    assert.ok(Math.abs((await widthOf('tint', 1)) - 3 * (await widthOf('exposure', 0))) < 1);
    for (const theme of ['Light', 'Dark']) {
      code.configure({ 'workbench.colorTheme': `${theme} Modern` });
      await page().locator(`body.vscode-${theme.toLowerCase()}`).waitFor();
      await code.screenshot(`memory-layout-${theme}`);
    }
  });

  it('goes to the IR, by a click on the bytes or from the keyboard', async () => {
    await page().locator('.cell[title^="isLit:"]').first().click();
    await code.sees(STATUS_BAR, new RegExp(`Ln ${lineOf('field(%isLit')},`));
    await page().locator('#parameter-0-field-0').focus();
    await code.page.keyboard.press('ArrowDown');
    await eventually(async () => assert.equal(await page().locator('.cell.current').count(), 2));
    await code.page.keyboard.press('Enter');
    await code.sees(STATUS_BAR, new RegExp(`Ln ${lineOf('field(%tint')},`));
    await code.page.keyboard.press('Control+2');
    await page().locator('#parameter-0-field-1:focus').waitFor();
  });

  it('copies C++, from the page and from the editor', async () => {
    await code.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await page().locator('#parameter-0-copy-hlsl').click();
    await code.sees(TOASTS, /Copied Settings for hlsl/);
    assert.match(await code.page.evaluate('navigator.clipboard.readText()'), /offsetof\(Settings, tint\) == 4/);
    await code.click(EDITOR, 'let %lights', 'lights');
    await code.command('Slang IR: Copy as C++ Struct');
    await code.sees(TOASTS, /Copied Light for spirv/);
  });

  it('follows an edit and a change of target, and survives a reload', async () => {
    await page().locator('#target-metal').check();
    await shows('#parameter-0 .columns', /spirv.*hlsl.*metal/s);
    await code.screenshot('memory-layout-three');
    const edited = BUFFERS.replace('field(%exposure, Float)', 'field(%exposure, Double)');
    code.write('buffers.slir', edited);
    await shows(row('exposure'), /Double/);
    code.write('buffers.slir', edited.replace('target=spirv', 'target=cuda'));
    await shows('#parameter-0 .columns', /^cuda.*spirv.*hlsl.*metal/s);
    await code.reload();
    await shows('#parameter-0 .columns', /^cuda.*spirv.*hlsl.*metal/s);
  });

  it("shows a linked file's bindings, and its names as text", async () => {
    await code.open('linked.slir');
    await code.command('Slang IR: Show Memory Layout');
    await shows('.overview', /settings\s+constant buffer\s+b3, space1/);
    await shows('#parameter-0 table', /<img src=x>/);
    assert.equal(await page().locator('img').count(), 0);
  });

  it('says when a parameter may be missing', async () => {
    code.write('typo.slir', BUFFERS.replace('let %settings :', 'let %settings'));
    await code.open('typo.slir');
    await code.command('Slang IR: Show Memory Layout');
    await shows('header', /There are syntax errors, so a parameter may be missing/);
    code.write('typo.slir', BUFFERS);
    await shows('header', /matrices by default\.$/);
  });

  it('is of the program at the cursor, in a dump of two', async () => {
    const program = (name) =>
      ['LOWER-TO-IR', 'AFTER linkIR']
        .map((label) => snapshot(label, `let %${name} : RWStructuredBuffer(Int) = global_param\n`))
        .join('');
    code.write('two.slir', program('first') + program('second'));
    await code.open('two.slir');
    await code.page.keyboard.press('Control+G');
    await code.page.keyboard.type(`${program('first').split('\n').length + 1}\n`);
    await code.sees(STATUS_BAR, /3\/4 LOWER-TO-IR/);
    await code.command('Slang IR: Show Memory Layout');
    await shows('.overview', /second\s+structured buffer/);
  });

  it('still follows a file that has no tab once the server has crashed', async () => {
    code.write('linked.slir', 'let %before : RWStructuredBuffer(Int) = global_param\n');
    await code.open('linked.slir');
    await code.command('Slang IR: Show Memory Layout');
    await shows('.overview', /before/);
    await code.tab(/^linked\.slir/).click({ button: 'middle' });
    await code.killLanguageServer();
    code.write('linked.slir', 'let %after : RWStructuredBuffer(Int) = global_param\n');
    await shows('.overview', /after/);
  });

  it('has the Passes view beside it follow a dump through a crash too', async () => {
    code.write('linked.slir', STREAM);
    await code.openAsDump('linked.slir');
    await code.sees(PASSES, /simplifyIR/);
    await code.killLanguageServer();
    code.write('linked.slir', STREAM.replace('simplifyIR', 'brandNewPass'));
    await code.sees(PASSES, /brandNewPass/);
  });

  it('comes back to life when the extension host is restarted', async () => {
    code.write('linked.slir', 'let %before : RWStructuredBuffer(Int) = global_param\n');
    await code.open('linked.slir');
    await code.command('Slang IR: Show Memory Layout');
    await shows('.overview', /before/);
    await code.killExtensionHost();
    code.write('linked.slir', 'let %after : RWStructuredBuffer(Int) = global_param\n');
    await shows('.overview', /after/);
    await code.seesNo(TABS, /Memory Layout.*Memory Layout/s);
  });
});

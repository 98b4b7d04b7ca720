import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { name, publisher } from '../../package.json';
import { helper, snapshot, STREAM } from '../support/dumps';
import { eventually } from '../support/eventually';
import { DIFF, editorOf, PASSES, PREVIEW, PROBLEMS, STATUS_BAR, TOASTS, useWorkbench } from './workbench';

describe("the same package in a browser's extension host", () => {
  const code = useWorkbench(
    () => {
      cpSync('examples', code.folder, { recursive: true, filter: (path) => !path.includes('errors') });
      cpSync('examples/errors/E41202-bit-cast-size.slir', `${code.folder}/cast.slir`);
      code.write('report.txt', `é\n${STREAM}`);
      code.write('light.slang', 'uint shade(uint x) { return x + 3; }\n');
    },
    { userSettings: { 'remote.extensionKind': { [`${publisher}.${name}`]: ['web'] } } },
  );

  it('checks and lowers a file in web workers', async () => {
    await code.open('cast.slir');
    await code.page.keyboard.press('Control+Shift+M');
    await code.sees(PROBLEMS, /Hit is 6 bytes.*E41202/s);
    await code.hover(editorOf('cast.slir'), 'struct %Hit', 'Hit', /6 bytes/);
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

describe("the extension's own page", () => {
  const code = useWorkbench(() => code.write('a.slir', STREAM));

  it('shows its pictures, and has no link that leads nowhere', async () => {
    await code.command('Extensions: Focus on Installed View');
    await code.page.locator('.extension-list-item', { hasText: 'Slang IR' }).first().click();
    const readme = code.page.frameLocator('iframe.webview').frameLocator('#active-frame');
    await eventually(async () => {
      const widths = await readme.locator('img').evaluateAll((images) => images.map((image) => image.naturalWidth));
      assert.ok(widths.length > 0 && widths.every((width) => width > 0), `${widths}`);
    }, 60_000);
    await code.screenshot('readme');
    const targets = await readme
      .locator('a[href]')
      .evaluateAll((links) => links.map((link) => link.getAttribute('href')));
    const ids = await readme.locator('[id]').evaluateAll((elements) => elements.map(({ id }) => `#${id}`));
    assert.ok(targets.some((target) => target.startsWith('#')));
    assert.deepEqual(
      targets.filter((target) => !target.startsWith('https://') && !ids.includes(target)),
      [],
    );
    await readme.locator('a[href^="#"]').first().click();
    await eventually(async () => assert.ok(await readme.locator('body').evaluate(() => scrollY > 0)));
  });

  it('has a walk-through', async () => {
    await code.command('Welcome: Open Walkthrough');
    await code.pick('Find the pass that broke a shader');
    await code.sees('.gettingStartedContainer', /Point to slangc.*Show the IR.*Find the pass/s);
    await code.screenshot('walk-through');
  });
});

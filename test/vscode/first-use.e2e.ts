import assert from 'node:assert/strict';
import { STREAM } from '../support/dumps';
import { eventually } from '../support/eventually';
import { editorOf, STATUS_BAR, useWorkbench } from './workbench';

describe('the extension, just installed, in a folder that is not trusted', () => {
  const code = useWorkbench(
    () => {
      code.write('a.slir', STREAM);
      code.write('light.slang', 'uint shade(uint x) { return x + 3; }\n');
    },
    { isTrusted: false },
  );

  it('reads a dump, and does not offer to run slangc', async () => {
    await code.sees(STATUS_BAR, /Restricted Mode/);
    await code.open('a.slir');
    await code.hover(editorOf('a.slir'), 'func %Lightx5Fshade', 'Lightx5Fshade', /Light\.shade/);
    await code.open('light.slang');
    await code.page.keyboard.press('F1');
    await code.page.keyboard.type('Slang IR: ');
    assert.doesNotMatch(await code.sees('.quick-input-list', /Open IR Dump/), /Show IR of This Shader/);
  });

  it('has a page with no broken picture, and no link that leads nowhere', async () => {
    await code.page.keyboard.press('Control+Shift+X');
    await code.page.locator('.extension-list-item', { hasText: 'Slang IR' }).first().click();
    const readme = code.page.frameLocator('iframe.webview').frameLocator('#active-frame');
    await readme.locator('h1').first().waitFor({ timeout: 60_000 });
    const widths = await readme.locator('img').evaluateAll((images) => images.map((image) => image.naturalWidth));
    assert.ok(!widths.includes(0), `${widths}`);
    await code.screenshot('readme');
    const targets = await readme
      .locator('a[href]:not(#scroll-to-top)')
      .evaluateAll((links) => links.map((link) => link.getAttribute('href')));
    const ids = await readme.locator('[id]').evaluateAll((elements) => elements.map(({ id }) => `#${id}`));
    assert.ok(targets.some((target) => target.startsWith('#')));
    assert.deepEqual(
      targets.filter((target) => !target.startsWith('https://') && !ids.includes(target)),
      [],
    );
    await readme.locator('a[href^="#"]:not(#scroll-to-top)').first().click();
    await eventually(async () => assert.ok(await readme.locator('body').evaluate(() => scrollY > 0)));
  });

  it('has a walk-through', async () => {
    await code.command('Welcome: Open Walkthrough');
    await code.pick('Find the pass that broke a shader');
    await code.sees('.gettingStartedContainer', /Point to slangc.*Show the IR.*Find the guilty pass/s);
    await code.screenshot('walk-through');
  });
});

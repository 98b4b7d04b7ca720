import { cpSync } from 'node:fs';
import { name, publisher } from '../../package.json';
import { helper, snapshot, STREAM } from '../support/dumps';
import { DIFF, editorOf, PASSES, PREVIEW, PROBLEMS, STATUS_BAR, TOASTS, useWorkbench } from './workbench';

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

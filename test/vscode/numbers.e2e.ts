import { CONFORMANCES } from '../support/conformance-dump';
import { snapshot } from '../support/dumps';
import { example } from '../support/ir';
import { DIFF, editorOf, PASSES, PREVIEW, useWorkbench } from './workbench';

describe('a number that several views show', () => {
  const code = useWorkbench((code) => {
    code.write('conformances.slir', CONFORMANCES);
    code.write('ids.slir', example('inferred-size'));
    code.write('unlinked.slir', snapshot('LOWER-TO-IR', example('inferred-size')) + snapshot('AFTER linkIR', ''));
  });
  const AFTER = `${DIFF} .editor.modified`;

  it('is in a diff the ID that the dump records', async () => {
    await code.open('conformances.slir');
    await code.sees(editorOf('conformances.slir'), /PebbleTable.*ID 2, recorded/);
    await code.command('Focus on Passes View');
    await code.page.locator(PASSES, { hasText: 'validateAndRemove' }).click();
    await code.sees(AFTER, /PebbleTable.*ID 2, recorded/);
  });

  it('is as provisional in a diff as in its snapshot', async () => {
    await code.open('unlinked.slir');
    await code.sees(editorOf('unlinked.slir'), /ID 0, predicted \(provisional\)/);
    await code.command('Focus on Passes View');
    await code.page.locator(PASSES, { hasText: 'LOWER-TO-IR' }).click();
    await code.sees(AFTER, /ID 0, predicted \(provisional\)/);
  });

  it('is not called pinned in a preview when the source predicts it', async () => {
    await code.open('ids.slir');
    await code.sees(editorOf('ids.slir'), /SunIsLight.*ID 0, predicted/);
    await code.command('Slang IR: Preview Lowered IR');
    await code.sees(PREVIEW, /SunIsLight.*ID 0, as lowered/);
  });
});

import assert from 'node:assert/strict';
import { editorOf, TOASTS, useWorkbench } from './workbench';

const TEXT = `func %helper : Func(Int) { block %b: return_val(1 : Int) }
func %unrelated : Func(Void);
func %user : Func(Int) { block %b: let %x : Int = call %helper() return_val(%x) }
`;

describe('Copy Function with Its Dependencies', () => {
  const code = useWorkbench((code) => {
    code.write('whole.slir', TEXT);
    code.write('report.slir', '');
  });

  it('puts on the clipboard a file that stands alone', async () => {
    await code.open('whole.slir');
    await code.click(editorOf('whole.slir'), 'func %user', '%user');
    await code.command('Slang IR: Copy Function with Its Dependencies');
    await code.sees(TOASTS, /Copied user with its dependencies/);
    await code.open('report.slir');
    await code.page.keyboard.press('Control+V');
    await code.sees(editorOf('report.slir'), /func %helper[^]*func %user/);
    assert.doesNotMatch(await code.textOf(editorOf('report.slir')), /unrelated/);
    await code.screenshot('copy-function');
  });
});

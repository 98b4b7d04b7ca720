/** Typing as a user does, in a real VS Code. Each test saves, and reads the file from the disk. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually';
import { example } from '../support/ir';
import { editorOf, STATUS_BAR, useWorkbench } from './workbench';

const SUGGESTIONS = '.suggest-widget.visible .monaco-list-row';
const SELECTED = `${SUGGESTIONS}.focused`;

const RING = `let %inner : _ = key
let %outer : _ = key
struct %Ring : Type
{
  field(%inner, Int)
  field(%outer, Int)
}
// run: %width(Ring{inner: 1, outer: 3}) == 2
func %width : Func(Int, %Ring)
{
block %entry(
    param %ring : %Ring):
  let %a : Int = get_field(%ring, %outer)
  let %b : Int = get_field(%ring, %inner)
  let %width1 : Int = sub(%a, %b)
  return_val(%width1)
}
`;

const FILES = {
  'snippet.slir': RING,
  'block.slir': 'func %f : Func(Void, Int)\n{\n\n}\n',
  'switch.slir': 'func %f : Func(Void)\n{\nblock %entry:\n  let %a : Int = neg(1 : Int)\n  unreachable\n}\n',
  'rename.slir': RING,
  'comment.slir': RING,
  'format.slir': RING.replace('let %a : Int', 'let   %a:Int'),
  'profile.slir': example('errors/E41011-profile-too-old').replace(/profile=\w+/, 'profile=spirv_1_6'),
};

describe('typing in VS Code', () => {
  const code = useWorkbench((code) => Object.entries(FILES).forEach(([name, text]) => code.write(name, text)));
  const press = (key) => code.page.keyboard.press(key);
  const type = (text) => code.page.keyboard.type(text, { delay: 40 });

  async function openAt(name, line, word) {
    await code.open(name);
    await code.sees(STATUS_BAR, /hlsl|spirv/);
    await code.click(editorOf(name), line, word);
  }

  async function accept(label) {
    await code.sees(SELECTED, label);
    await press('Enter');
  }

  const saves = (name, pattern) =>
    eventually(async () => {
      await press('Control+s');
      assert.match(readFileSync(join(code.folder, name), 'utf8'), pattern);
    });

  async function rename(name, line, word, newName) {
    await code.click(editorOf(name), line, word);
    await press('F2');
    await code.page.locator('.rename-box input:focus').fill(newName);
    await press('Enter');
  }

  it("keeps the return_val of a fresh func snippet, and indents the snippet as the file's code is", async () => {
    await openAt('snippet.slir', 'let %inner', 'inner');
    await press('Control+End');
    await type('fun');
    await accept(/^func/);
    for (let stop = 0; stop < 4; stop++) await press('Tab');
    await type('l');
    await accept(/^let/);
    await code.screenshot('typing-snippet');
    await saves('snippet.slir', /\nblock %entry\(\n {4}param %x : UInt\):\n {2}letreturn_val\(%x\)\n\}/);
  });

  it("starts a new line on Enter after a block's name", async () => {
    await openAt('block.slir', 'func %f', 'Void');
    await press('ArrowDown');
    await press('ArrowDown');
    await type('block %entry(');
    await press('Control+Space');
    await code.sees('.suggest-widget.visible .message', /No suggestions/);
    await press('Enter');
    await type('par');
    await accept(/^param/);
    await saves('block.slir', /block %entry\(\n\s*param\n/);
  });

  it('lines the blocks of a targetSwitch up with their function', async () => {
    await openAt('switch.slir', 'let %a', 'neg');
    await press('End');
    await press('Enter');
    await type('targetSw');
    await accept(/^targetSwitch/);
    await saves(
      'switch.slir',
      /\n {2}targetSwitch\(.*\nblock %special:\n {2}unconditionalBranch\(%end\)\nblock %general:/,
    );
  });

  it('renames a struct and a field in a run comment too', async () => {
    await openAt('rename.slir', 'struct %Ring', 'Ring');
    await rename('rename.slir', 'struct %Ring', 'Ring', 'Band');
    await saves('rename.slir', /run: %width\(Band\{inner/);
    await rename('rename.slir', 'let %inner', 'inner', 'hole');
    await saves('rename.slir', /run: %width\(Band\{hole: 1, outer: 3\}\) == 2/);
  });

  it('completes a run comment', async () => {
    await openAt('comment.slir', 'let %inner', 'inner');
    await press('Control+End');
    await type('// run: %');
    await accept(/^%width/);
    await type('(');
    await accept(/^Ring/);
    await type('{');
    await code.sees(SUGGESTIONS, /inner[^]*outer/);
    await code.screenshot('typing-run-comment');
    await accept(/^inner/);
    await saves('comment.slir', /\n\/\/ run: %width\(Ring\{inner: $/);
  });

  it("formats with the file's own indentation", async () => {
    await openAt('format.slir', 'let %inner', 'inner');
    await code.command('Format Document');
    await saves('format.slir', /\n {4}param %ring : %Ring\):\n {2}let %a : Int = /);
  });

  it('switches to the profile that the directive already names, over a picked one', async () => {
    await openAt('profile.slir', 'targetSwitch(', 'targetSwitch');
    await code.command('Slang IR: Select Target');
    await code.pick('spirv');
    await code.pick('spirv_1_3');
    await code.sees(STATUS_BAR, /spirv_1_3/);
    await code.page
      .locator(`${editorOf('profile.slir')} .squiggly-error`)
      .first()
      .waitFor();
    await code.click(editorOf('profile.slir'), 'targetSwitch(', 'targetSwitch');
    await code.showQuickFixes();
    await code.page.locator('.action-widget .monaco-list-row', { hasText: 'Switch to the profile' }).waitFor();
    await press('Enter');
    await code.sees(STATUS_BAR, /spirv_1_6/);
    await code.page
      .locator(`${editorOf('profile.slir')} .squiggly-error`)
      .first()
      .waitFor({ state: 'detached' });
  });
});

import assert from 'node:assert/strict';
import { CONFORMANCES } from '../support/conformance-dump';
import { snapshot } from '../support/dumps';
import { example } from '../support/ir';
import { DIFF, editorOf, PASSES, PREVIEW, TABS, TOASTS, useWorkbench } from './workbench';

const IN_THREE_RULES = `// slir: target=spirv
let %I : Type = interface
let %v : _ = key
let %i : _ = key
struct %Impl : Type { field(%v, Vec(Float, 3 : Int)) }
witness_table %w : witness_table_t(%I)(%Impl);
struct %S : Type
{
    field(%i, %I)
    field(%v, Vec(Float, 3 : Int))
}
let %constants : ConstantBuffer(%S) = global_param
let %elements : StructuredBuffer(%S) = global_param
let %tight : StructuredBuffer(%S, ScalarLayout) = global_param
`;

describe('a number that several views show', () => {
  const code = useWorkbench((code) => {
    code.write('conformances.slir', CONFORMANCES);
    code.write(
      'zero.slir',
      'func %f : Func(Int)\n{\nblock %b:\n  let %q : Int = div(1 : Int, 0 : Int)\n  return_val(%q)\n}\n',
    );
    code.write('dump.slir', example('broken-pass'));
    code.write('long.slir', IN_THREE_RULES);
    code.write('saved.slir', example('buffers'));
    code.write('ids.slir', example('inferred-size'));
    const second = `func %second : Func(Float) { block %b:
      let %light : %Light = structuredBufferLoad(%lights, 1 : Int)
      let %reach : Float = get_field(%light, %range) return_val(%reach) }\n`;
    code.write('words.slir', example('buffers').replace(/^let %/m, `${second}$&`));
    code.write(
      'unlinked.slir',
      snapshot('LOWER-TO-IR', example('inferred-size')) +
        snapshot('AFTER linkIR', example('inferred-size').replaceAll('(%Sun);', '(%Sun);\nlet %k : _ = key')),
    );
  });
  const AFTER = `${DIFF} .editor.modified`;

  it('is in a diff the ID that the dump records', async () => {
    await code.open('conformances.slir');
    await code.sees(editorOf('conformances.slir'), /PebbleTable.*ID 2, recorded/);
    await code.command('Focus on Passes View');
    await code.page.locator(PASSES, { hasText: 'validateAndRemove' }).click();
    await code.sees(AFTER, /PebbleTable.*ID 2, recorded/);
  });

  it('is provisional in a diff as in its snapshot, and not predicted from a side that is reordered', async () => {
    await code.open('unlinked.slir');
    await code.sees(editorOf('unlinked.slir'), /ID 0, predicted \(provisional\)/);
    await code.command('View: Close Primary Side Bar');
    await code.command('Slang IR: Show What a Pass Changed');
    await code.pick('linkIR');
    await code.sees(`${DIFF} .editor.original`, /Sun.*ID 0, predicted \(provisional\)/);
    await code.sees(AFTER, /ID unknown in a diff/);
  });

  it('comes from the whole snapshot, though a diff shows one function of it', async () => {
    await code.open('dump.slir');
    await code.click(editorOf('dump.slir'), 'func %main', 'main');
    await code.command('Slang IR: Follow Through Passes');
    await code.click(AFTER, 'func %main', 'main');
    await code.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await code.command('Slang IR: Copy Function with Its Dependencies');
    await code.sees(TOASTS, /Copied main/);
    assert.match(await code.page.evaluate('navigator.clipboard.readText()'), /func %quarter/);
    await code.command('Slang IR: Show Memory Layout');
    await code.pageShows('main', /samples\s+structured buffer/);
  });

  it('is not given by a diff that leaves out what decides it', async () => {
    const buffers = example('buffers').replace('struct %Light', '[nameHint("Light")] struct %Light');
    code.write('held.slir', snapshot('AFTER linkIR', buffers) + snapshot('AFTER simplifyIR', buffers));
    await code.open('held.slir');
    await code.sees(editorOf('held.slir'), /struct %Light.*bytes \(/);
    await code.click(editorOf('held.slir'), 'struct %Light', '%Light');
    await code.command('Slang IR: Follow Through Passes');
    await code.hover(AFTER, 'struct %Light', '%Light', /leaves out the buffers.*natural layout/s);
    assert.doesNotMatch(await code.textOf(`${AFTER} .view-lines`), /bytes|offset/);
    await code.click(AFTER, 'struct %Light', '%Light');
    await code.command('Slang IR: Run Function');
    await code.sees(TOASTS, /A diff cannot be run/);
  });

  it('keeps its mark after an edit, however long its hint is', async () => {
    await code.open('long.slir');
    await code.sees(editorOf('long.slir'), /struct %S.*std140.*\(scalar\)$/m);
    await code.click(editorOf('long.slir'), 'let %v', 'key');
    await code.page.keyboard.press('End');
    await code.page.keyboard.type(' ');
    await code.sees(editorOf('long.slir'), /struct %S.*std140.*\(scalar\) \(stale\)/);
    await code.command('File: Revert File');
  });

  it('follows a save on the layout page of the saved version, once its comparison is closed', async () => {
    await code.open('saved.slir');
    await code.page.keyboard.press('Control+End');
    await code.page.keyboard.type('let %more : StructuredBuffer(Float) = global_param');
    await code.command('File: Compare Active File with Saved');
    await code.click(`${DIFF} .editor.original`, 'let %settings', 'settings');
    await code.command('Slang IR: Show Memory Layout');
    await code.sees(TABS, /Memory Layout of saved\.slir, as saved/);
    assert.doesNotMatch(await code.pageShows('main', /settings/), /more\s+structured buffer/);
    await code.tab('↔').click({ button: 'middle' });
    await code.seesNo(TABS, /↔/);
    await code.command('File: Save All');
    await code.pageShows('main', /more\s+structured buffer/);
  });

  it('is not called pinned or declared in a preview when the source predicts or infers it', async () => {
    await code.open('ids.slir');
    await code.sees(editorOf('ids.slir'), /SunIsLight.*ID 0, predicted/);
    await code.command('Slang IR: Preview Lowered IR');
    await code.sees(PREVIEW, /SunIsLight.*ID 0, as lowered/);
    await code.sees(editorOf('ids.slir'), /any-value 12 bytes, inferred/);
    await code.sees(PREVIEW, /any-value 12 bytes, as lowered/);
  });

  it('is not the line of a run once the file has been edited', async () => {
    await code.open('zero.slir');
    await code.click(editorOf('zero.slir'), 'func %f', '%f');
    await code.command('Slang IR: Run Function');
    await code.sees(TOASTS, /division by zero/);
    await code.page.keyboard.press('Control+Shift+Enter');
    await code.page.locator(`${TOASTS} .monaco-button`, { hasText: 'Go to Instruction' }).click();
    await code.sees(TOASTS, /The file has been changed or closed since that run/);
    await code.command('File: Revert File');
  });

  it("lies in a run's words where the target puts it", async () => {
    await code.open('words.slir');
    await code.click(editorOf('words.slir'), 'func %second', '%second');
    await code.command('Slang IR: Run Function');
    await code.sees('.quick-input-widget', /words of the buffer lights, as the target lays it out/);
    // Under std430 a Light takes 12 words. In natural layout it takes 7.
    await code.page.keyboard.insertText(Array.from({ length: 24 }, (_, at) => `${at}.5`).join());
    await code.page.keyboard.press('Enter');
    await code.sees(TOASTS, /second\(\): 12\.5;/);
  });
});

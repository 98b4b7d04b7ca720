import assert from 'node:assert/strict';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { helper, snapshot } from '../support/dumps';
import { eventually } from '../support/eventually';
import { example } from '../support/ir';
import { startServer } from '../support/server';

const URI = 'file:///a.slir';
const TEXT = example('errors/E41011-profile-too-old').replace(/profile=\w+/, 'profile=spirv_1_6');
const WHOLE = { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } };

describe('a client that declares little', () => {
  let editor;
  const ask = (method, params = {}) => editor.ask(`textDocument/${method}`, { textDocument: { uri: URI }, ...params });

  before(async () => {
    ({ editor } = await startServer({ capabilities: { textDocument: { hover: { contentFormat: ['plaintext'] } } } }));
    await editor.open(URI, TEXT);
  });
  after(() => editor.stop());

  it('gets text, flat symbols and plain edits', async () => {
    const line = TEXT.split('\n').findIndex((each) => each.startsWith('func'));
    assert.equal((await editor.at('hover', URI, line, 1)).contents.kind, 'plaintext');
    assert.equal((await ask('documentSymbol'))[0].location.uri, URI);
    assert.ok((await editor.at('completion', URI, line, 0)).items[0].textEdit.range);
  });

  for (const [directive, expected, profile = 'spirv_1_3'] of [
    ['target=spirv profile=spirv_1_3+spvRayQueryKHR', 'target=spirv profile=spirv_1_6+spvRayQueryKHR'],
    ['target=spirv capability=spvRayQueryKHR', 'target=spirv capability=spvRayQueryKHR profile=spirv_1_6'],
    ['target=hlsl profile=sm_6_0+hlsl_nvapi capability=hlsl_nvapi', 'target=spirv profile=spirv_1_6'],
    ['target=spirv', 'target=spirv profile=spirv_1_6 capability=spvRayQueryKHR', 'spirv_1_3+spvRayQueryKHR'],
  ]) {
    it(`switches the profile of ${directive}, and keeps only that target's capabilities`, async () => {
      const uri = 'file:///switch.slir';
      const text = example('errors/E41011-profile-too-old').replace(/slir: .*/, `slir: ${directive}`);
      await editor.open(uri, text);
      await editor.ask('slir/setTarget', { uri, pick: { target: 'spirv', profile } });
      const { edit } = await eventually(async () => {
        const params = { textDocument: { uri }, range: WHOLE, context: { diagnostics: [] } };
        const fix = (await editor.ask('textDocument/codeAction', params)).find(({ title }) => /^Switch/.test(title));
        assert.ok(fix);
        return fix;
      });
      const fixed = TextDocument.applyEdits(TextDocument.create(uri, 'slir', 1, text), edit.changes[uri]);
      assert.equal(/slir: (.*)/.exec(fixed)[1], expected);
    });
  }

  it('says that a switch of profile is for all programs, if one is for another target', async () => {
    const uri = 'file:///two.slir';
    const module = snapshot('LOWER-TO-IR', TEXT.replace(/^.*slir: .*/, ''));
    await editor.open(uri, module + snapshot('AFTER legalizeIRForMetal', helper(1)));
    await editor.ask('slir/setTarget', { uri, pick: { target: 'spirv', profile: 'spirv_1_3' } });
    await eventually(async () => {
      const params = { textDocument: { uri }, range: WHOLE, context: { diagnostics: [] } };
      const [{ title }] = await editor.ask('textDocument/codeAction', params);
      assert.equal(title, 'Switch all programs to spirv with the profile spirv_1_6');
    });
  });

  it('gets only the actions that it asks for, and one that undoes a picked profile', async () => {
    const execute = (command, ...args) => editor.ask('workspace/executeCommand', { command, arguments: args });
    const actions = (only) => ask('codeAction', { range: WHOLE, context: { diagnostics: [], only, triggerKind: 1 } });
    await execute('slir.selectTarget', URI, { target: 'spirv', profile: 'spirv_1_3' });
    const { command } = await eventually(async () => {
      const fix = (await actions(['quickfix'])).find(({ title }) => title === 'Switch to the profile spirv_1_6');
      assert.ok(fix);
      return fix;
    });
    assert.deepEqual(await actions(['refactor']), []);
    await execute(command.command, ...command.arguments);
    await eventually(async () => assert.deepEqual(await actions(['quickfix']), []));
  });
});

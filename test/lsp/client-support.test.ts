import assert from 'node:assert/strict';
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

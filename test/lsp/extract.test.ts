import assert from 'node:assert/strict';
import { snapshot } from '../support/dumps';
import { SHOWS_VIEWS, startServer } from '../support/server';

const URI = 'file:///a.slir';
const TEXT = `// slir: target=spirv
func %helper : Func(Int) { block %b: return_val(1 : Int) }
func %other : Func(Void);
func %user : Func(Int) { block %b: let %x : Int = call %helper() return_val(%x) }
struct %S : Type;
`;

describe('slir/extract', () => {
  let editor;
  beforeEach(async () => {
    ({ editor } = await startServer({ capabilities: SHOWS_VIEWS }));
    editor.open(URI, TEXT);
  });
  afterEach(() => editor.stop());

  const extractAt = (line, character) => editor.ask('slir/extract', { uri: URI, position: { line, character } });
  const functionsIn = ({ text }) => text.match(/(?<=^func )%\w+/gm);

  it('takes the function around the cursor, or the one that it names, for the target of the file', async () => {
    const around = await extractAt(3, 36);
    assert.deepEqual([around.label, functionsIn(around)], ['user', ['%helper', '%user']]);
    assert.match(around.text, /^\/\/ slir: target=spirv/);
    assert.deepEqual(functionsIn(await extractAt(3, 58)), ['%helper']);
  });

  it('has the target of its source, whatever the settings of the window that it is pasted into', async () => {
    const slir = { target: 'spirv', profile: 'spirv_1_0', capabilities: ['spirv_1_3'], matrixLayout: 'row' };
    editor.connection.sendNotification('workspace/didChangeConfiguration', { settings: { slir } });
    editor.edit(URI, 0, 8, 0, ' capability=default matrix-layout=default');
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'spirv' } });
    editor.open('untitled:1', (await extractAt(3, 36)).text);
    const place = { uri: 'untitled:1', position: { line: 0, character: 0 } };
    assert.equal((await editor.ask('slir/status', place)).label, 'spirv (given)');
    assert.match((await editor.ask('slir/memoryLayout', place)).subject, /column-major/);
  });

  it('says of a preview what its text no longer shows: its stage, its target and its externs', async () => {
    async function extractOfPreview(label) {
      const source = `file:///${label}.slir`.replace(' ', '-');
      const extern = '[UserExtern] let %N : Int = globalConstant(2 : Int)\n';
      editor.open(source, snapshot(label, extern + TEXT.replace('func %user', '[keepAlive] $&')));
      const uri = await editor.ask('slir/preview', { uri: source, position: { line: 2, character: 0 } });
      const { text } = await editor.ask('workspace/textDocumentContent', { uri });
      await editor.open(uri, text);
      const line = text.split('\n').findIndex((each) => each.startsWith('func %user'));
      return (await editor.ask('slir/extract', { uri, position: { line, character: 7 } })).text;
    }
    assert.match(await extractOfPreview('AFTER simplifyIR'), /lowered it for hlsl.*\n### AFTER simplifyIR:/);
    assert.match(await extractOfPreview('LOWER-TO-IR'), /lowered it for.*\n.*Linking may replace.*\n### LOWER-TO-IR:/);
  });

  it('says where to put the cursor', () => assert.rejects(extractAt(4, 9), /Put the cursor in a function/));
});

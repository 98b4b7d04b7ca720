import assert from 'node:assert/strict';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { helper, shade, snapshot } from '../support/dumps';
import { LOGS } from '../support/logs';
import { startServer } from '../support/server';

const CALLER =
  'func %caller\t: Func(UInt)\n{\nblock %7:\n\tlet  %8\t: UInt\t= call %Lightx5Fshade(%lost)\n\treturn_val(%8)\n}\n';
const DUMP = snapshot('AFTER simplifyIR', shade(1, 'add') + helper(5) + CALLER);

describe('a log in the editor', () => {
  let editor: Awaited<ReturnType<typeof startServer>>['editor'];
  before(async () => ({ editor } = await startServer()));
  after(() => editor.stop());

  for (const name of ['ISO timestamps', 'a quoted mail', 'Windows PowerShell']) {
    it(`with ${name} is read and edited at its own positions`, async () => {
      const uri = `file:///${name.replaceAll(' ', '-')}.slir`;
      const log = LOGS[name](DUMP);
      const document = TextDocument.create(uri, 'slir', 1, log);
      const at = (text: string) => document.positionAt(log.indexOf(text));
      await editor.open(uri, log);

      const [{ range }] = await editor.diagnosed(uri, 'undefined-name');
      assert.deepEqual(range.start, at('%lost'));
      const { line, character } = at('%Lightx5Fshade(');
      assert.match((await editor.at('hover', uri, line, character + 1)).contents.value, /Light\.shade/);
      const { changes } = await editor.at('rename', uri, line, character + 1, { newName: 'shade' });
      assert.equal(TextDocument.applyEdits(document, changes[uri]), log.replaceAll('%Lightx5Fshade', '%shade'));
      const options = { tabSize: 4, insertSpaces: true };
      assert.deepEqual(await editor.ask('textDocument/formatting', { textDocument: { uri }, options }), []);

      await editor.edit(uri, range.start.line, range.start.character, '%lost'.length, '1 : UInt');
      await editor.diagnosed(uri);
    });
  }
});

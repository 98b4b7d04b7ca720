import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { CancellationTokenSource, LSPErrorCodes } from 'vscode-languageserver';
import type { BisectResult } from '../../server/src/protocol/bisect';
import { scratchFolder } from '../support/cli';
import { snapshot } from '../support/dumps';
import { eventually } from '../support/eventually';
import { SHOWS_VIEWS, startServer } from '../support/server';
import { computing, stream } from '../support/streams';

const URI = 'file:///a.slir';
const BROKEN = stream(computing('mul(%x, 2 : Int)'), computing('add(%x, %x)'), computing('mul(%x, 3 : Int)'));

describe('bisection in the server', () => {
  let editor: Awaited<ReturnType<typeof startServer>>['editor'];
  const bisect = (params: object, ...token: unknown[]): Promise<BisectResult> =>
    editor.ask('slir/bisect', params, ...token);
  const judged = (): string[] =>
    editor.heard
      .filter(({ method }) => method === 'slir/bisectProgress')
      .map(({ index, status }) => `${index} ${status}`);

  afterEach(() => editor.stop());

  it('reports each snapshot as it is judged, and gives the guilty diff', async () => {
    ({ editor } = await startServer({ capabilities: SHOWS_VIEWS }));
    await editor.open(URI, BROKEN);
    const { verdict, pass, diff, markdown } = await bisect({ uri: URI, buffers: { data: '0, 0, 0, 5' } });
    assert.deepEqual([verdict, pass], ['changed', 'pass4']);
    assert.deepEqual(judged(), ['2 ran', '3 same', '4 changed', '5 same']);
    assert.match(markdown, /\| data\\\[3\\\] \| 0x0000000a \(10\) \| 0x0000000f \(15\) \|/);
    const { text } = await editor.ask('workspace/textDocumentContent', { uri: diff?.after });
    assert.match(text, /mul\(%x, 3 : Int\)/);
    assert.doesNotMatch(text, /%main/);
  });

  it('gives with an all-clear the words that it does not cover', async () => {
    ({ editor } = await startServer({ capabilities: SHOWS_VIEWS }));
    await editor.open(URI, stream(computing('mul(%x, 0.333333 : Float)', 'Float')));
    const { verdict, evidence } = await bisect({ uri: URI, buffers: { data: '1.0, 2.0, 3.0, 4.0' } });
    assert.equal(verdict, 'clean');
    assert.match(evidence, /^4 words of the result may come out otherwise/);
  });

  it('opens just the functions of the report, under the numbers that both give them', async () => {
    const idle = (name) => `func ${name} : Func(Int, Int)\n{\nblock %a(param %b : Int):\nreturn_val(%b)\n}\n`;
    const nameless = (expression, name) =>
      computing(expression).replace('[nameHint("map")]', '').replaceAll('%map', name);
    const before = idle('%46') + nameless('add(%x, %x)', '%45');
    const after = idle('%45') + nameless('mul(%x, 3 : Int)', '%46');
    ({ editor } = await startServer({ capabilities: SHOWS_VIEWS }));
    async function shownFor(uri, text) {
      await editor.open(uri, text);
      const { diff, text: report } = await bisect({ uri });
      assert.match(report, /@@ func %45 @@/);
      const side = await editor.ask('workspace/textDocumentContent', { uri: diff?.after });
      return [/^(.*) ran differently/m.exec(report)?.[1], diff?.subject, side.text.match(/^func %\w+/gm)];
    }
    assert.deepEqual(await shownFor(URI, stream(before, after)), ['%45', '%45: pass3', ['func %45']]);
    const twice = after.replace('store(%4, %6)', 'let %7 : Int = neg(%6)\nstore(%4, %7)');
    assert.deepEqual(await shownFor('file:///b.slir', stream(before, twice)), [
      '%45 and main',
      '%45 and main: pass3',
      ['func %45', 'func %main'],
    ]);
  });

  it("runs for the file's target and release, or else says that it ran for the dump's own", async () => {
    ({ editor } = await startServer({ settings: { slangRelease: '2025.23' } }));
    await editor.open(URI, `// slir: target=spirv\n${BROKEN}`);
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'cuda' } });
    assert.match((await bisect({ uri: URI })).markdown, /target cuda, Slang 2026\.16/);
    const bare = 'file:///bare.slir';
    await editor.open(bare, snapshot('AFTER a', computing('neg(%x)')) + snapshot('AFTER b', computing('neg(%x)')));
    assert.match((await bisect({ uri: bare })).markdown, /Slang 2025\.23/);

    const metal = 'file:///metal.slir';
    await editor.open(metal, `// slir: target=spirv\n${BROKEN.replace('pass3', 'legalizeIRForMetal')}`);
    assert.match((await bisect({ uri: metal })).summary, /It ran as metal, since it was not compiled for spirv\.$/);
    await editor.ask('slir/setTarget', { uri: metal, pick: { target: 'metal' } });
    const { summary, markdown } = await bisect({ uri: metal });
    assert.doesNotMatch(summary, /It ran as/);
    assert.match(markdown, /target metal/);

    const rows = 'file:///rows.slir';
    const withMatrix = (layout) =>
      `let %m : Mat(Int, 2 : Int, 2 : Int, ${layout} : Int) = global_param\n${computing('neg(%x)')}`;
    const settled = stream(withMatrix(0), withMatrix(1)).replace('pass3', 'specializeMatrixLayout');
    await editor.open(rows, `// slir: matrix-layout=column\n${settled}`);
    assert.match((await bisect({ uri: rows })).summary, /It ran with the matrix layout that the dump shows/);
  });

  it('names the program of its verdict, and the verdicts of the others', async () => {
    ({ editor } = await startServer());
    const sound = stream(computing('mul(%x, 2 : Int)'), computing('add(%x, %x)'));
    await editor.open(URI, sound + BROKEN + sound);
    const { summary, programs, evidence } = await bisect({ uri: URI });
    assert.match(evidence, /^Word 0 of \S+ in program 2 went/);
    assert.match(summary, /^Program 2 \(hlsl\): pass4 .* Programs 1 \(hlsl\) and 3 \(hlsl\): clean\.$/);
    assert.deepEqual(
      programs.map(({ verdict, suspects }) => [verdict, suspects.length]),
      [
        ['clean', 0],
        ['changed', 1],
        ['clean', 0],
      ],
    );
  });

  it('says what is wrong with an input', async () => {
    ({ editor } = await startServer());
    await editor.open(URI, BROKEN);
    await assert.rejects(bisect({ uri: URI, buffers: { data: '1, x' } }), /data: 'x' is not a 32-bit word/);
    await assert.rejects(bisect({ uri: URI, function: 'mop' }), /no function mop/);
  });

  it('stops when it is cancelled, on a file that is not open', async () => {
    ({ editor } = await startServer());
    const path = join(scratchFolder(), 'long.slir');
    const texts = Array.from({ length: 3000 }, (_, at) => computing(at % 2 ? 'add(%x, %x)' : 'mul(%x, 2 : Int)'));
    writeFileSync(path, stream(computing('add(%x, %x)'), ...texts));
    const source = new CancellationTokenSource();
    const answer = bisect({ uri: pathToFileURL(path).href }, source.token);
    await eventually(() => assert.ok(judged().length > 0));
    source.cancel();
    await assert.rejects(answer, { code: LSPErrorCodes.RequestCancelled });
    assert.ok(judged().length < texts.length);
  });

  for (const method of ['slir/bisect', 'slir/compareDumps', 'slir/follow']) {
    it(`gives no answer to ${method} from two versions of a file that is not open`, async () => {
      ({ editor } = await startServer({ capabilities: SHOWS_VIEWS }));
      const path = join(scratchFolder(), 'rewritten.slir');
      const uri = pathToFileURL(path).href;
      const texts = Array.from({ length: 600 }, (_, at) => computing(at % 2 ? 'add(%x, %x)' : 'mul(%x, 2 : Int)'));
      const text = stream(computing('add(%x, %x)'), ...texts);
      writeFileSync(path, text);
      const view = await editor.ask('slir/snapshotView', { uri, index: 2 });
      await editor.open(view, (await editor.ask('workspace/textDocumentContent', { uri: view })).text);
      await editor.open(URI, text.replaceAll('%x', '%z'));
      const position = { line: 4, character: 7 };
      const answer = editor.ask(method, { uri: view, otherUri: URI, position });
      // The server has its dump by the time that it answers a later request for it.
      await editor.ask('slir/snapshots', { uri });
      writeFileSync(path, text.replaceAll('%map', '%pam'));
      await assert.rejects(answer, /rewritten\.slir changed during the run/);
    });
  }

  it('is a command for any editor, which shows the verdict and opens the report', async () => {
    ({ editor } = await startServer({ capabilities: { window: { showDocument: { support: true } } } }));
    await editor.open(URI, BROKEN);
    await editor.ask('workspace/executeCommand', {
      command: 'slir.bisect',
      arguments: [URI, { function: 'map', args: '4' }],
    });
    const heard = (method: string) => editor.heard.find((each) => each.method.startsWith(method));
    assert.match(heard('window/showMessage').message, /^changed: pass4 \(snapshot 4\)/);
    assert.match(
      readFileSync(fileURLToPath(heard('window/showDocument').uri), 'utf8'),
      /\(8\) \| .*\(12\).*running map\(4\)/s,
    );
  });
});

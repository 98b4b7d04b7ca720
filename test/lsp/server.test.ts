import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { scratchFolder, SLIR } from '../support/cli';
import { helper, shade, snapshot, STREAM } from '../support/dumps';
import { eventually } from '../support/eventually';
import { example } from '../support/ir';
import { connect } from '../support/lsp';
import { SHOWS_VIEWS, startServer } from '../support/server';

const URI = 'file:///a.slir';
const CAST = example('errors/E41202-bit-cast-size');
const START = { line: 0, character: 0 };

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

describe('the server', () => {
  let editor, workspace;

  async function start(settings = {}, worker = undefined) {
    ({ editor, workspace } = await startServer({ settings, worker, capabilities: SHOWS_VIEWS }));
  }
  const view = async (uri) => (await editor.ask('workspace/textDocumentContent', { uri })).text;
  const hoverAt = async (...place) => (await editor.at('hover', ...place)).contents.value;
  /** Makes `material` this type, in place of the six characters that are there. */
  const retype = (type) => editor.edit(URI, 7, 21, 6, type);

  afterEach(() => editor.stop());

  it('reports text errors as one types, and lowering errors on opening and saving', async () => {
    await start();
    editor.open(URI, CAST);
    const [{ range, relatedInformation }] = await editor.diagnosed(URI, 'E41202');
    assert.deepEqual([range.start, relatedInformation[0].location.range.start.line], [{ line: 14, character: 38 }, 4]);
    retype('%wrong');
    await editor.diagnosed(URI, 'undefined-name');
    retype('Double');
    await editor.diagnosed(URI);
    editor.save(URI);
    assert.match((await editor.diagnosed(URI, 'E41202'))[0].message, /16 bytes/);
    editor.close(URI);
    await eventually(() => assert.deepEqual(editor.published(URI).at(-1).diagnostics, []));
  });

  it('lowers as one types, or never, as the settings say', async () => {
    await start({ lowerWhen: 'never' });
    editor.open(URI, `${CAST}func %g : Func(Void) { block %b: }\nlet %I : Type = interface`);
    await editor.diagnosed(URI, 'missing-terminator');
    assert.match(await hoverAt(URI, 18, 5), /slir.lowerWhen/);
    editor.connection.sendNotification('workspace/didChangeConfiguration', {
      settings: { slir: { lowerWhen: 'onType', profile: 'sm_66' } },
    });
    retype('Double');
    await editor.diagnosed(URI, 'E41202', 'missing-terminator');
    assert.match(editor.heard.find(({ method }) => method === 'window/showMessage').message, /Did you mean sm_6_6/);
  });

  it('lowers an untitled document as one types, since it is never saved', async () => {
    await start();
    editor.open('untitled:1', '');
    await editor.diagnosed('untitled:1');
    editor.edit('untitled:1', 0, 0, 0, CAST);
    await editor.diagnosed('untitled:1', 'E41202');
  });

  it('warns of an empty file only until it is typed in', async () => {
    await start();
    editor.open(URI, '');
    await editor.diagnosed(URI, 'not-ir');
    editor.edit(URI, 0, 0, 0, shade(1, 'add'));
    await editor.diagnosed(URI);
  });

  it('checks an edited snapshot again when it is cut and put back', async () => {
    await start();
    const head = snapshot('LOWER-TO-IR', helper(1)) + snapshot('AFTER first', helper(1));
    const tail = (name) => snapshot('AFTER second', helper(2)) + snapshot('AFTER third', `let %a : _ = neg(${name})\n`);
    const lines = (head + tail('1 : Int')).split('\n');
    const from = { line: head.split('\n').length - 1, character: 0 };
    editor.open(URI, lines.join('\n'));
    editor.edit(URI, lines.indexOf('let %a : _ = neg(1 : Int)'), 'let %a : _ = neg('.length, '1 : Int'.length, '%lost');
    await editor.diagnosed(URI, 'undefined-name');
    editor.change(URI, { range: { start: from, end: { line: lines.length - 1, character: 0 } }, text: '' });
    await editor.diagnosed(URI);
    editor.edit(URI, from.line, 0, 0, tail('%lost'));
    await editor.diagnosed(URI, 'undefined-name');
  });

  it('checks each snapshot that one paste changes, and no other', async () => {
    await start();
    const passes = (...operands) =>
      operands.map((each, at) => snapshot(`AFTER pass${at}`, `let %a${at} : _ = neg(${each})\n`)).join('');
    const head = snapshot('LOWER-TO-IR', helper(1)) + snapshot('AFTER first', helper(1));
    const saved = head + passes('1 : Int', '%old', '1 : Int');
    const path = join(scratchFolder(), 'pasted.slir');
    writeFileSync(path, saved);
    const uri = pathToFileURL(path).href;
    editor.open(uri, saved);
    const endOf = (text) => ({ line: text.split('\n').length - 1, character: 0 });
    editor.change(uri, { range: { start: endOf(head), end: endOf(saved) }, text: passes('%one', '%old', '%two') });
    const found = await editor.diagnosed(uri, 'undefined-name', 'undefined-name');
    assert.match(found.map(({ message }) => message).join(), /%one.*%two/);
  });

  it('checks additional targets', async () => {
    await start({ additionalTargets: ['spirv spirv_1_5', 'hlsl'] });
    editor.open(URI, example('errors/E41011-profile-too-old'));
    const [{ message }] = await editor.diagnosed(URI, 'E41011', 'inactive-case', 'inactive-case');
    assert.match(message, /Affects spirv spirv_1_3 and spirv spirv_1_5\.$/);
  });

  it("does not offer to change the file's profile for a fault on another target", async () => {
    await start({ additionalTargets: ['spirv spirv_1_3'] });
    editor.open(URI, example('errors/E41011-profile-too-old').replace(/target=.*/, 'target=hlsl'));
    const fault = await eventually(() => {
      const found = editor
        .published(URI)
        .at(-1)
        .diagnostics.find(({ code }) => code === 'E41011');
      assert.match(found.message, /Affects spirv spirv_1_3\.$/);
      return found;
    });
    const context = { diagnostics: [fault], only: ['quickfix'] };
    const fixes = await editor.ask('textDocument/codeAction', {
      textDocument: { uri: URI },
      range: fault.range,
      context,
    });
    assert.deepEqual(
      fixes.map(({ title }) => title),
      ['Add a default case'],
    );
  });

  it('publishes nothing stale during a burst of edits and saves', async () => {
    await start({ lowerWhen: 'onType' });
    const sizes = [undefined, 6];
    editor.open(URI, CAST);
    await editor.diagnosed(URI, 'E41202');
    for (let turn = 0; turn < 40; turn++) {
      const [type, size] = [
        ['UInt8 ', 5],
        ['Double', 16],
        ['UInt16', 6],
      ][turn % 3];
      retype(type);
      sizes.push(size);
      editor.save(URI);
      await delay(turn % 7);
    }
    await editor.diagnosed(URI, 'E41202');
    for (const { version, diagnostics } of editor.published(URI)) {
      for (const { message } of diagnostics) assert.match(message, new RegExp(`Hit is ${sizes[version]} bytes`));
    }
  });

  it('waits for inferred sizes in a small file, and marks them after an edit', async () => {
    await start();
    editor.open(URI, example('inferred-size'));
    await editor.diagnosed(URI);
    await eventually(async () =>
      assert.match(await hoverAt(URI, 3, 6), /^(?!.*last edit).*12 bytes\*\* \(inferred\)/s),
    );
    editor.edit(URI, 0, 2, 0, ' ');
    assert.match(await hoverAt(URI, 3, 6), /before your last edit.*12 bytes/s);
  });

  it('serves a preview that links to its source both ways, and refreshes on save', async () => {
    await start();
    editor.open(URI, example('bit-cast'));
    const preview = await editor.ask('slir/preview', {
      uri: URI,
      position: START,
      pick: { target: 'spirv', profile: 'spirv_1_4' },
    });
    const text = await view(preview);
    editor.open(preview, text);
    const line = text.split('\n').findIndex((each) => each.includes('makeVector'));
    assert.equal((await editor.at('declaration', preview, line, 0)).range.start.line, 16);
    const cast = { line: 16, character: 0 };
    const [{ ranges }] = await editor.ask('slir/loweredRanges', { uri: URI, range: { start: cast, end: cast } });
    assert.deepEqual(
      ranges.map(({ start, end }) => [start.line, end.line]),
      [[line - 4, line]],
    );
    // An editor may open a closed document again from its own copy, without asking for it.
    editor.close(preview);
    editor.open(preview, text);
    assert.deepEqual(await editor.ask('slir/loweredRanges', { uri: URI, range: { start: cast, end: cast } }), [
      { uri: preview, ranges },
    ]);
    assert.match(await hoverAt(preview, line, 10), /8 bytes/);
    assert.equal(await editor.at('rename', preview, line, 10, { newName: 'x' }), null);

    editor.edit(URI, 0, 0, 0, '\n');
    assert.equal(await editor.at('declaration', preview, line, 0), null);
    editor.save(URI);
    await eventually(() =>
      assert.ok(
        editor.heard.some(({ method, uri }) => method === 'workspace/textDocumentContent/refresh' && uri === preview),
      ),
    );
    editor.close(URI);
    assert.match(await view(preview), /cannot be shown: a.slir is not open/);
  });

  it('lets a picked target beat the directive, until the directive is edited', async () => {
    await start();
    const target = async () => (await editor.ask('slir/status', { uri: URI, position: START })).target;
    editor.open(URI, '// slir: target=cpp\n');
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'metal' } });
    assert.equal(await target(), 'metal');
    editor.edit(URI, 0, 16, 3, 'cuda');
    assert.equal(await target(), 'cuda');
    await assert.rejects(editor.ask('slir/setTarget', { uri: URI, pick: { target: 'metl' } }), /Did you mean metal/);
  });

  it('indexes a dump on disk, with progress, and serves its snapshots and diffs', async () => {
    await start();
    const path = join(scratchFolder(), 'big.slir');
    writeFileSync(path, `// slir: target=wgsl\n${STREAM}`);
    const uri = pathToFileURL(path).href;
    const progress = [];
    editor.connection.onUnhandledProgress(({ value }) => progress.push(value.kind));
    assert.equal((await editor.ask('slir/snapshots', { uri, workDoneToken: 1 })).length, 6);
    assert.deepEqual(progress, ['begin', 'report', 'end']);
    assert.deepEqual(await editor.ask('slir/changeSize', { uri, index: 3 }), { added: 0, removed: 0 });
    const { before, after } = await editor.ask('slir/diff', { uri, before: 2, after: 3 });
    assert.equal(await view(before), await view(after));

    const page = await editor.ask('slir/snapshotView', { uri, index: 5 });
    editor.open(page, await view(page));
    const status = await editor.ask('slir/status', { uri: page, position: START });
    assert.deepEqual(
      [status.target, status.snapshot],
      ['wgsl', { index: 5, count: 6, label: 'AFTER simplifyIR', linked: true }],
    );
    const { steps } = await editor.ask('slir/follow', { uri: page, position: { line: 2, character: 7 } });
    assert.deepEqual(
      steps.map(({ index, event }) => `${index} ${event}`),
      ['1 appears', '6 vanishes'],
    );
  });

  it('reports a worker that dies and replaces it, while hover goes on', async () => {
    const worker = join(scratchFolder(), 'worker.js');
    writeFileSync(
      worker,
      `require('worker_threads').parentPort.on('message', (job) => JSON.stringify(job).includes('UInt16') && process.exit(9));
      require(${JSON.stringify(resolve('dist/worker.js'))});`,
    );
    await start({}, worker);
    editor.open(URI, CAST);
    assert.match((await editor.diagnosed(URI, 'lowering-failed'))[0].message, /ended with status 9/);
    assert.match(await hoverAt(URI, 4, 9), /6 bytes/);
    retype('Double');
    editor.save(URI);
    await editor.diagnosed(URI, 'E41202');
  });

  it('keeps its memory flat over 1,000 edits, and frees a closed document', async () => {
    await start({ lowerWhen: 'never' });
    const text = Array.from({ length: 1000 }, (_, at) =>
      shade(10 * at, 'add').replace('%Lightx5Fshade', `%aFunctionWithALongName${at}`),
    ).join('');
    const heapAfter = async (from, to) => {
      for (let at = from; at < to; at++) {
        editor.edit(URI, 10 * (at % 1000) + 7, 0, 0, ' ');
        assert.match(await hoverAt(URI, 10 * (at % 1000) + 2, 8), /LongName/);
      }
      collectGarbage();
      return process.memoryUsage().heapUsed;
    };
    editor.open(URI, text);
    await editor.diagnosed(URI);
    const warm = await heapAfter(0, 200);
    const later = await heapAfter(200, 1200);
    // One old text kept for each edit would be 1,000 times the text.
    assert.ok(later - warm < 20 * text.length, `${later - warm} more bytes`);

    const source = new WeakRef(workspace.documents.get(URI).source);
    editor.close(URI);
    await eventually(async () => {
      await delay(10);
      collectGarbage();
      // A failed `assert.equal` would print the whole tree, which takes more memory than a machine has.
      assert.ok(source.deref() === undefined, 'The document is still in memory.');
    });
  });
});

describe('slir lsp', () => {
  it('speaks on standard input and output, and ends when told', async () => {
    const child = spawn(process.execPath, [SLIR, 'lsp', '--stdio']);
    try {
      const editor = await connect(child.stdout, child.stdin);
      editor.open(URI, CAST);
      await editor.diagnosed(URI, 'E41202');
      await editor.connection.sendRequest('shutdown');
      editor.connection.sendNotification('exit');
      assert.deepEqual(await once(child, 'exit'), [0, null]);
    } finally {
      child.kill();
    }
  });
});

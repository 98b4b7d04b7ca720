import assert from 'node:assert/strict';
import { readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { ErrorCodes } from 'vscode-languageserver';
import { scratchFolder } from '../support/cli';
import { CONFORMANCES } from '../support/conformance-dump';
import { helper, shade, snapshot, STREAM } from '../support/dumps';
import { eventually } from '../support/eventually';
import { example } from '../support/ir';
import { SHOWS_VIEWS, startServer } from '../support/server';

const URI = 'file:///a.slir';
const START = { line: 0, character: 0 };
const folder = scratchFolder();

let editor;
const start = async (client = { capabilities: SHOWS_VIEWS }) => ({ editor } = await startServer(client));
const view = async (uri) => (await editor.ask('workspace/textDocumentContent', { uri })).text;
const status = (uri) => editor.ask('slir/status', { uri, position: START });
const heard = (method) => editor.heard.filter((each) => each.method === method);
const execute = (command, ...args) => editor.ask('workspace/executeCommand', { command, arguments: args });

async function openView(uri) {
  await editor.open(uri, await view(uri));
  return uri;
}

function onDisk(name, text) {
  writeFileSync(join(folder, name), text);
  return pathToFileURL(join(folder, name)).href;
}

describe("a file's target", () => {
  afterEach(() => editor.stop());

  it('is that of its earlier versions too, and can be set from one', async () => {
    await start();
    const committed = 'git:/a.slir?HEAD';
    editor.open(URI, example('target-switch'));
    editor.open(committed, example('target-switch'));
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'metal' } });
    assert.equal((await status(committed)).target, 'metal');
    assert.ok(heard('slir/sourceChanged').some(({ uri }) => uri === committed));
    await editor.ask('slir/setTarget', { uri: committed, pick: { target: 'cuda' } });
    assert.deepEqual([(await status(URI)).target, (await status(committed)).target], ['cuda', 'cuda']);
  });

  it('is that of its open snapshot from the first request on, while the file is still being read', async () => {
    const buffer = 'let %b : StructuredBuffer(Bool) = global_param\n';
    const uri = onDisk('unread.slir', `// slir: target=cpp\n${snapshot('AFTER a', buffer)}`);
    await start();
    const shown = await editor.ask('slir/snapshotView', { uri, index: 1 });
    const text = await view(shown);
    await editor.stop();
    await start();
    editor.open(shown, text);
    const line = text.split('\n').findIndex((each) => each.startsWith('let %b'));
    assert.match((await editor.at('hover', shown, line, 5)).contents.value, /layout on cpp/);
  });

  it('is labelled with its capabilities, which decide a target switch as the profile does', async () => {
    await start({ settings: { capabilities: ['sm_6_5'] } });
    await editor.open(URI, helper(1));
    assert.equal((await status(URI)).label, 'hlsl (assumed) sm_6_5 (given)');
    await editor.change(URI, { text: `// slir: target=spirv profile=spirv_1_0 capability=spirv_1_3\n${helper(1)}` });
    assert.equal((await status(URI)).label, 'spirv spirv_1_0 + spirv_1_3 (given)');
  });

  it("is, in each row of a switch's hover, what picking that row's target gives", async () => {
    await start({ settings: { capabilities: ['spirv_1_6'] } });
    const text = example('target-switch').replace(/^.*\n/, '// slir: target=hlsl\n');
    await editor.open(URI, text);
    const line = text.split('\n').findIndex((each) => each.includes('targetSwitch('));
    const position = { line, character: text.split('\n')[line].indexOf('targetSwitch') };
    const rows = async () =>
      (await editor.ask('textDocument/hover', { textDocument: { uri: URI }, position })).contents.value
        .replace(/ +/g, ' ')
        .match(/^\| spirv.*/gm);
    const before = await rows();
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'spirv' } });
    assert.match(before[0], /spirv \+ spirv_1_6/);
    assert.deepEqual(await rows(), before);
  });

  it('does not come from a directive that Problems says is not read', async () => {
    await start();
    editor.open(URI, `${'\n'.repeat(70_000)}// slir: target=metal\n${helper(1)}`);
    assert.match((await editor.diagnosed(URI, 'directive'))[0].message, /not read/);
    assert.equal((await status(URI)).target, 'hlsl');
  });

  it('stays chosen while the file is empty, until its directive is another', async () => {
    await start();
    await editor.open(URI, example('target-switch'));
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'metal' } });
    const targets = [];
    for (const text of ['', example('target-switch'), '', '// slir: target=cuda\n']) {
      await editor.change(URI, { text });
      targets.push((await status(URI)).target);
    }
    assert.deepEqual(targets, ['metal', 'metal', 'metal', 'cuda']);
  });

  it('stays chosen for an empty file, until a directive is pasted in', async () => {
    await start();
    for (const [text, target] of [
      [helper(1), 'metal'],
      [example('target-switch'), 'spirv'],
    ]) {
      await editor.open(URI, '');
      await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'metal' } });
      await editor.change(URI, { text });
      assert.equal((await status(URI)).target, target);
    }
  });

  it('outlasts the first reading of the file, if it was set from an earlier version', async () => {
    await start();
    const committed = 'git:/a.slir?HEAD';
    editor.open(committed, example('buffers'));
    await editor.ask('slir/setTarget', { uri: committed, pick: { target: 'cuda' } });
    editor.open(URI, example('buffers'));
    assert.deepEqual([(await status(URI)).target, (await status(committed)).target], ['cuda', 'cuda']);
    editor.open(URI, '// slir: target=wgsl\n');
    assert.equal((await status(URI)).target, 'wgsl');
  });

  it('ends for its earlier versions too, when the file is opened with another directive', async () => {
    await start();
    const committed = 'git:/a.slir?HEAD';
    const retargetings = () =>
      heard('slir/sourceChanged').filter(({ uri, change }) => uri === committed && change === 'target').length;
    editor.open(URI, '// slir: target=wgsl\n');
    editor.open(committed, example('target-switch'));
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'hlsl' } });
    assert.equal(retargetings(), 1);
    editor.close(URI);
    editor.open(URI, example('target-switch'));
    await eventually(() => assert.equal(retargetings(), 2));
    assert.equal((await status(committed)).target, 'spirv');
  });

  it('reaches the preview of an earlier version that is closed, whose tab says which it is', async () => {
    await start();
    const committed = 'git:/a.slir?HEAD';
    editor.open(committed, example('buffers'));
    const preview = await openView(await editor.ask('slir/preview', { uri: committed, position: START }));
    assert.match(decodeURIComponent(preview), /\/a \(from Git\)\.lowered\.slir\?/);
    editor.close(committed);
    editor.open(URI, example('buffers'));
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'cuda' } });
    assert.ok(heard('slir/sourceChanged').some(({ uri, change }) => uri === committed && change === 'target'));
  });

  it('is set by a preview for a target, and from a preview, for the file and all its views', async () => {
    await start();
    editor.open(URI, example('target-switch'));
    const preview = await openView(
      await editor.ask('slir/preview', { uri: URI, position: START, pick: { target: 'metal' } }),
    );
    assert.deepEqual([(await status(URI)).target, (await status(preview)).target], ['metal', 'metal']);
    await editor.ask('slir/setTarget', { uri: preview, pick: { target: 'cuda' } });
    assert.deepEqual([(await status(URI)).target, (await status(preview)).target], ['cuda', 'cuda']);
    assert.match(await view(preview), /target=cuda/);
  });

  it('moves with a file that is renamed, or whose folder is', async () => {
    await start();
    const files = ['file:///old/a.slir', 'file:///older/a.slir', 'file:///new/b.slir'];
    for (const uri of files) editor.open(uri, example('target-switch'));
    for (const uri of files.slice(0, 2)) await editor.ask('slir/setTarget', { uri, pick: { target: 'metal' } });
    const renames = [
      { oldUri: 'file:///old/a.slir', newUri: 'file:///old/b.slir' },
      { oldUri: 'file:///old', newUri: 'file:///new' },
    ];
    await editor.connection.sendNotification('workspace/didRenameFiles', { files: renames });
    const statuses = await Promise.all(files.map(status));
    assert.deepEqual(
      statuses.map(({ target }) => target),
      ['spirv', 'metal', 'metal'],
    );
    await editor.diagnosed('file:///new/b.slir', 'run-mismatch', 'inactive-case', 'inactive-case');
  });

  it('does not pass from a deleted file to one that is renamed to its name', async () => {
    await start();
    await editor.open(URI, helper(1));
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'wgsl' } });
    editor.connection.sendNotification('workspace/didRenameFiles', {
      files: [{ oldUri: 'file:///b.slir', newUri: URI }],
    });
    assert.equal((await status(URI)).label, 'hlsl (assumed)');
  });

  it('has the hints asked for again a while after it changes, since an editor may miss the first time', async () => {
    await start({
      capabilities: { workspace: { inlayHint: { refreshSupport: true } } },
      settings: { lowerWhen: 'never' },
    });
    editor.open(URI, example('buffers'));
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'metal' } });
    await eventually(() => assert.equal(heard('workspace/inlayHint/refresh').length, 2));
  });

  it('is kept by the client for the next server, until the directive changes', async () => {
    await start();
    editor.open(URI, '// slir: target=cpp\n');
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'metal' } });
    const { picks } = heard('slir/picksChanged').at(-1);
    await editor.stop();
    await start({ options: { picks } });
    editor.open(URI, '// slir: target=cpp\n');
    assert.equal((await status(URI)).target, 'metal');
    editor.open(URI, '// slir: target=wgsl\n');
    assert.equal((await status(URI)).target, 'wgsl');
    assert.deepEqual(heard('slir/picksChanged').at(-1).picks, []);
  });

  it('comes from the dump before the settings, and a choice against the dump is a warning', async () => {
    await start({ settings: { target: 'cuda' } });
    editor.open(URI, snapshot('AFTER linkIR', helper(1)) + snapshot('AFTER legalizeIRForMetal', helper(1)));
    const detected = await status(URI);
    assert.deepEqual([detected.target, detected.targetSource, detected.warnings], ['metal', 'detected', []]);
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'wgsl' } });
    const given = await status(URI);
    assert.deepEqual([given.target, given.targetSource, given.compiledFor], ['wgsl', 'given', 'metal']);
    assert.match(given.warnings[0], /metal/);
    await editor.diagnosed(URI, 'contradicts-dump');
  });

  it('is a warning at each program of a dump that it contradicts', async () => {
    const program = (pass) =>
      snapshot('AFTER validateAndRemoveAssumeAddress', helper(1)) + snapshot(`AFTER ${pass}`, helper(1));
    await start();
    editor.open(URI, program('legalizeIRForMetal') + program('legalizeIRForWGSL'));
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'metal' } });
    const [warning, ...others] = await editor.diagnosed(URI, 'contradicts-dump');
    assert.deepEqual(others, []);
    assert.match(warning.message, /wgsl/);
    assert.equal(warning.range.start.line, program('legalizeIRForMetal').split('\n').length - 1);
  });

  it('stays the same in a snapshot when its file is saved and closed', async () => {
    await start();
    const uri = onDisk('saved.slir', STREAM);
    const page = await openView(await editor.ask('slir/snapshotView', { uri, index: 2 }));
    editor.open(uri, STREAM);
    editor.edit(uri, 0, 0, 0, '// slir: target=cuda\n');
    onDisk('saved.slir', `// slir: target=cuda\n${STREAM}`);
    editor.save(uri);
    await editor.ask('slir/setTarget', { uri, pick: { target: 'cpp' } });
    editor.close(uri);
    assert.equal((await status(page)).target, 'cpp');
    await editor.ask('slir/setTarget', { uri, pick: null });
    assert.equal((await status(page)).target, 'cuda');
  });

  it('follows an edit of the directive into Problems and the preview, with no save', async () => {
    await start();
    editor.open(URI, example('errors/E41011-profile-too-old'));
    const preview = await openView(await editor.ask('slir/preview', { uri: URI, position: START }));
    editor.edit(URI, 0, 38, 1, '4');
    assert.match((await editor.diagnosed(URI, 'E41011', 'inactive-case', 'inactive-case'))[0].message, /spirv_1_4/);
    assert.ok(heard('workspace/textDocumentContent/refresh').some(({ uri }) => uri === preview));
  });
});

describe('the views of a file', () => {
  afterEach(() => editor.stop());

  it("compare a second program's first pass with the module, and not with the first program's last", async () => {
    await start();
    const program =
      snapshot('AFTER validateAndRemoveAssumeAddress', shade(1, 'add', 'mul')) +
      snapshot('AFTER simplifyIR', shade(1, 'xor'));
    const uri = onDisk(
      'two.slir',
      snapshot('LOWER-TO-IR', helper(1)) + snapshot('LOWER-TO-IR', shade(1, 'add')) + program + program,
    );
    const snapshots = await editor.ask('slir/snapshots', { uri });
    assert.deepEqual(
      snapshots.map(({ predecessor }) => predecessor),
      [0, 0, 2, 3, 2, 5],
    );
    const sizeAt = (index) => editor.ask('slir/changeSize', { uri, index });
    assert.deepEqual(await sizeAt(5), await sizeAt(3));
    const { before, title } = await editor.ask('slir/diff', { uri, before: 2, after: 5 });
    assert.match(title, /^LOWER-TO-IR \w+ ↔ validateAndRemoveAssumeAddress \(program 2\)/);
    assert.deepEqual((await view(before)).match(/(?<== )\w+/g), ['add']);
  });

  it('follow a change that the client does not report, as of the target of a link', async () => {
    await start();
    onDisk('real.slir', snapshot('AFTER add', shade(1, 'add')));
    symlinkSync(join(folder, 'real.slir'), join(folder, 'latest.slir'));
    const uri = pathToFileURL(join(folder, 'latest.slir')).href;
    await editor.ask('slir/snapshots', { uri });
    onDisk('real.slir', snapshot('AFTER twice', shade(1, 'add', 'add')));
    await eventually(() => assert.equal(heard('slir/sourceChanged')[0]?.uri, uri));
  });

  it('follow a file that is opened with unsaved edits, even if its length is the same', async () => {
    await start();
    const saved = snapshot('AFTER add', shade(1, 'add'));
    const [plain, edited] = ['plain.slir', 'edited.slir'].map((name) => onDisk(name, saved));
    for (const uri of [plain, edited]) await editor.ask('slir/snapshots', { uri });
    await editor.open(plain, saved);
    await editor.open(edited, snapshot('AFTER add', shade(1, 'xor')));
    const changed = () => heard('slir/sourceChanged').map(({ uri }) => uri);
    await eventually(() => assert.deepEqual(changed(), [edited]));
  });

  it('follow the disk when they are of its saved version, whose comparison is closed', async () => {
    await start();
    const first = snapshot('AFTER add', shade(1, 'add'));
    const uri = onDisk('compared.slir', first).replace('file://', 'showModifications:');
    await editor.open(uri, first);
    const preview = await openView(await editor.ask('slir/preview', { uri, position: START }));
    editor.close(uri);
    assert.deepEqual((await view(preview)).match(/(?<== )\w+/g), ['add']);
    onDisk('compared.slir', snapshot('AFTER add', shade(1, 'add', 'xor')));
    await eventually(() => assert.equal(heard('slir/sourceChanged')[0]?.uri, uri));
    assert.deepEqual((await view(preview)).match(/(?<== )\w+/g), ['add', 'xor']);
    rmSync(join(folder, 'compared.slir'));
    assert.match(await view(preview), /compared\.slir, as saved is not open/);
  });

  for (const version of ['clipboardCompare3:/a.slir', 'vscode-bulkeditpreview-editor:/a.slir?a', 'svn:/a.slir?7'])
    it(`do not take ${version} for the file, and end with it`, async () => {
      await start();
      const text = 'struct %wrong : Type { field(%missing, Int) }';
      const changes = () => heard('slir/sourceChanged').filter(({ uri }) => uri === version).length;
      for (const uri of [URI, version]) editor.open(uri, text);
      await editor.diagnosed(URI, 'undefined-name');
      await editor.diagnosed(version);
      const symbols = await editor.ask('workspace/symbol', { query: 'wrong' });
      assert.deepEqual(
        symbols.map(({ location }) => location.uri),
        [URI],
      );
      await eventually(() => assert.equal(changes(), 1));
      editor.close(version);
      await eventually(() => assert.equal(changes(), 2));
    });

  it('put nothing in Problems for a snapshot whose file is gone, since its tab says so', async () => {
    await start();
    const uri = onDisk('deleted.slir', STREAM);
    const shown = await editor.ask('slir/snapshotView', { uri, index: 1 });
    rmSync(fileURLToPath(uri));
    await openView(shown);
    assert.deepEqual(await editor.diagnosed(shown), []);
  });

  it('still hold the IR in a step whose pass has come to change nothing', async () => {
    await start();
    editor.open(URI, example('buffers') + example('tuples'));
    const steps = await editor.ask('slir/loweringSteps', { uri: URI, position: START });
    const { after: uri } = steps.find(({ label }) => label === 'lower-tuples');
    editor.change(URI, { text: example('buffers') });
    assert.match(await view(uri), /lower-tuples changes nothing here/);
    const { parameters } = await editor.ask('slir/memoryLayout', { uri, targets: [] });
    assert.equal(parameters.length, 3);
  });

  it('say why a file holds no IR, whether or not it is open', async () => {
    await start();
    const text = 'error[E30015]: undefined identifier\n --> light.slang:4:9\n';
    const uri = onDisk('failed.slir', text);
    for (const prepare of [() => undefined, () => editor.open(uri, text)]) {
      prepare();
      for (const method of ['slir/snapshots', 'slir/preview', 'slir/loweringSteps', 'slir/bisect'])
        await assert.rejects(editor.ask(method, { uri, position: START }), /slangc stopped before it printed any IR/);
    }
  });

  it('follow a change that keeps the size and the time of the file', async () => {
    await start();
    const labelAfterWriting = async (label) => {
      const uri = onDisk('pinned.slir', snapshot(label, shade(1, 'add')));
      utimesSync(fileURLToPath(uri), 1, 1);
      return (await editor.ask('slir/snapshots', { uri }))[0].label;
    };
    assert.equal(await labelAfterWriting('AFTER one'), 'AFTER one');
    await eventually(async () => assert.equal(await labelAfterWriting('AFTER two'), 'AFTER two'));
  });

  it('keep to their pass when the file is written again, and tell the client', async () => {
    await start();
    const passes = (...labels) =>
      labels.map((label, at) => snapshot(`AFTER ${label}`, shade(1, ...labels.slice(0, at + 1)))).join('');
    const uri = onDisk('rewritten.slir', passes('add', 'mul', 'xor', 'mul'));
    const { after, title } = await editor.ask('slir/diff', { uri, before: 3, after: 4 });
    assert.equal(title, 'mul #2 (rewritten.slir)');
    await openView(after);

    onDisk('rewritten.slir', passes('sub', 'add', 'mul', 'mul', 'or'));
    editor.connection.sendNotification('workspace/didChangeWatchedFiles', { changes: [{ uri, type: 2 }] });
    await eventually(() =>
      assert.deepEqual(heard('slir/sourceChanged')[0], { method: 'slir/sourceChanged', uri, change: 'text' }),
    );
    assert.equal(heard('workspace/textDocumentContent/refresh')[0].uri, after);
    assert.deepEqual((await view(after)).match(/(?<== )\w+/g), ['sub', 'add', 'mul', 'mul']);
    assert.equal((await status(after)).snapshot.index, 4);
    onDisk('rewritten.slir', passes('add', 'mul'));
    assert.match(await view(after), /no longer has mul #2/);
  });

  it('lead back to a source that is closed, and say why when they cannot', async () => {
    await start();
    const uri = onDisk(
      'closed.slir',
      `// é\n${snapshot('AFTER one', helper(1))}${snapshot('AFTER two', shade(1, 'xor'))}`,
    );
    const preview = await editor.ask('slir/preview', { uri, position: START, snapshot: 2 });
    const line = (await view(preview)).split('\n').findIndex((each) => each.includes('xor('));
    const origin = () => editor.ask('slir/origin', { uri: preview, position: { line, character: 0 } });
    const text = readFileSync(fileURLToPath(uri), 'utf8');
    assert.equal((await origin()).uri, uri);
    assert.match(text.split('\n')[(await origin()).range.start.line], /xor\(/);
    await assert.rejects(
      editor.ask('slir/origin', { uri: preview, position: START }),
      /does not come from any one line/,
    );
    editor.open(uri, text);
    assert.equal((await origin()).uri, uri);
    editor.edit(uri, 0, 0, 0, '\n');
    await assert.rejects(origin(), /closed.slir has changed since this preview was made/);
  });

  it('name an unlinked snapshot by its module', async () => {
    await start();
    const exporting = (name) => snapshot('LOWER-TO-IR', `[export("_S${name.length}${name}1fp0pV")]\n${helper(1)}`);
    editor.open(URI, exporting('shapes') + exporting('main'));
    const names = (await editor.ask('slir/snapshots', { uri: URI })).map(({ name }) => name);
    assert.deepEqual(names, ['LOWER-TO-IR shapes', 'LOWER-TO-IR main']);
  });

  it('are read through the editor from a file that is on no disk', async () => {
    await start({ options: { readsFiles: true } });
    const bytes = Buffer.from(`// é\n${STREAM}`);
    editor.connection.onRequest('slir/fileInfo', () => ({ size: bytes.length, modified: 1 }));
    editor.connection.onRequest('slir/readFile', ({ start, length }) =>
      bytes.toString('base64', start, start + length),
    );
    const page = await editor.ask('slir/snapshotView', { uri: 'remote://host/a.slir', index: 2 });
    assert.equal(await view(page), snapshot('AFTER linkIR', shade(1, 'add', 'mul') + helper(9)));
  });

  it('are read again each minute from Git, which would else stop reporting their changes', async () => {
    mock.timers.enable({ apis: ['setInterval'] });
    try {
      await start({ options: { readsFiles: true } });
      const bytes = Buffer.from(STREAM);
      const read = [];
      editor.connection.onRequest('slir/fileInfo', () => ({ size: bytes.length, modified: 1 }));
      editor.connection.onRequest('slir/readFile', ({ uri, start, length }) => {
        read.push(uri);
        return bytes.toString('base64', start, start + length);
      });
      for (const uri of ['remote://host/a.slir', 'git:/a.slir?x']) await editor.ask('slir/snapshots', { uri });
      read.length = 0;
      mock.timers.tick(60_000);
      await eventually(() => assert.deepEqual(read, ['git:/a.slir?x']));
    } finally {
      mock.timers.reset();
    }
  });
});

describe('a later snapshot of an open dump', () => {
  afterEach(() => editor.stop());

  it('keeps the errors of an edit when snapshots are added or removed above it, or it is split', async () => {
    await start();
    editor.open(URI, ['a', 'b', 'c'].map((pass) => snapshot(`AFTER ${pass}`, 'let %k : _ = key\n')).join(''));
    const lastBody = snapshot('AFTER a', 'let %k : _ = key\n').split('\n').length * 2 - 1;
    editor.edit(URI, lastBody, 0, 0, 'let %x : Int = neg(%nope)\n');
    await editor.diagnosed(URI, 'undefined-name');
    editor.edit(URI, lastBody, 0, 0, '###\n### AFTER split:\n');
    await editor.diagnosed(URI, 'undefined-name');
    editor.edit(URI, 0, 0, 0, '### AFTER new:\n###\n### AFTER newer:\n###\n');
    await editor.diagnosed(URI, 'undefined-name');
    editor.edit(URI, 2, 0, '### AFTER newer:'.length, '');
    await editor.diagnosed(URI, 'undefined-name');
  });

  it('keeps the errors of an edit after a save, but is checked as if just opened after a reload', async () => {
    await start();
    editor.open(URI, ['a', 'b'].map((pass) => snapshot(`AFTER ${pass}`, 'let %k : _ = key\n')).join(''));
    editor.edit(URI, 4, 0, 0, 'let %x : Int = neg(%nope)\n');
    editor.save(URI);
    await editor.diagnosed(URI, 'undefined-name');
    editor.connection.sendNotification('slir/reloaded', { uri: URI });
    await editor.diagnosed(URI);
  });

  it("is the one at the cursor on slangc's message from its pass, as Problems says", async () => {
    await start();
    editor.open(URI, STREAM);
    const [{ range, message }] = await editor.diagnosed(URI, 'compiler-message');
    assert.match(message, /in simplifyIR/);
    const place = { uri: URI, position: range.start };
    assert.equal((await editor.ask('slir/status', place)).snapshot.label, 'AFTER simplifyIR');
    assert.equal((await editor.ask('slir/memoryLayout', place)).snapshot, 'simplifyIR');
  });

  it('has its IDs found again after a save', async () => {
    await start();
    const lines = CONFORMANCES.split('\n');
    const line = lines.findLastIndex((each) => each.includes('%RockTable'));
    const range = { start: { line, character: 0 }, end: { line: line + 1, character: 0 } };
    const hintSays = (pattern) =>
      eventually(async () => {
        const hints = await editor.ask('textDocument/inlayHint', { textDocument: { uri: URI }, range });
        assert.match(hints.map(({ label }) => label).join(), pattern);
      });
    editor.open(URI, CONFORMANCES);
    await hintSays(/^ID 9, \w+$/);
    editor.edit(URI, line, lines[line].indexOf('9 : UInt'), 1, '7');
    editor.save(URI);
    await hintSays(/^ID 7, \w+$/);
  });
});

describe('a large dump', () => {
  afterEach(() => editor.stop());

  it('gets the lenses of a snapshot that is scrolled into view, with one refresh', async () => {
    await start({ capabilities: { workspace: { codeLens: { refreshSupport: true } } } });
    const filler = snapshot('AFTER filler', `// ${'x'.repeat(2 ** 21)}\n`);
    const text = STREAM + filler + snapshot('AFTER last', helper(1));
    const line = text.split('\n').findLastIndex((each) => each.startsWith('func'));
    const textDocument = { uri: URI };
    const hasLens = async () =>
      (await editor.ask('textDocument/codeLens', { textDocument })).some(({ range }) => range.start.line === line);
    editor.open(URI, text);
    await editor.diagnosed(URI, 'compiler-message');
    assert.equal(await hasLens(), false);

    editor.heard.length = 0;
    const range = { start: { line, character: 0 }, end: { line: line + 1, character: 0 } };
    await editor.ask('textDocument/inlayHint', { textDocument, range });
    assert.equal(await hasLens(), true);
    await editor.ask('slir/status', { uri: URI, position: range.start });
    assert.equal(heard('workspace/codeLens/refresh').length, 1);
  });
});

describe('a client that knows only LSP', () => {
  afterEach(() => editor.stop());

  it('gets an error, and no hang, for a position that is not one', async () => {
    await start({});
    editor.open(URI, example('dispatch'));
    const textDocument = { uri: URI };
    const methods =
      'hover completion signatureHelp definition declaration typeDefinition implementation references documentHighlight prepareRename rename prepareCallHierarchy selectionRange codeAction inlayHint semanticTokens/range';
    const ours = 'status preview origin loweredRanges loweringSteps runTarget follow';
    const all = [
      ...methods.split(' ').map((name) => `textDocument/${name}`),
      ...ours.split(' ').map((name) => `slir/${name}`),
      'callHierarchy/incomingCalls',
    ];
    for (const position of [
      { line: 20.5, character: 3 },
      { line: 20, character: 0.5 },
      { line: 20 },
      { line: -1, character: 0 },
      { line: '3', character: 0 },
      null,
      undefined,
    ]) {
      const range = { start: START, end: position };
      const item = { uri: URI, range, selectionRange: range };
      const params = {
        textDocument,
        uri: URI,
        position,
        positions: [position],
        range,
        item,
        context: {},
        newName: 'x',
      };
      for (const method of all)
        await assert.rejects(editor.ask(method, params), { code: ErrorCodes.InvalidParams }, method);
    }
    editor.edit(URI, 1.5, 0, 0, 'x');
    await eventually(() => assert.match(heard('window/showMessage')[0].message, /had no valid range/));
    assert.equal((await status(URI)).target, 'hlsl');
  });

  it("runs a lens's command, with the arguments given or those of a run comment", async () => {
    await start({});
    editor.open(URI, example('result'));
    const [{ command }] = await editor.ask('textDocument/codeLens', { textDocument: { uri: URI } });
    assert.ok(editor.capabilities.executeCommandProvider.commands.includes(command.command));
    assert.equal((await execute(command.command, ...command.arguments, { args: '8' })).before, 'ok(4)');
    assert.match(heard('window/showMessage')[0].message, /^halve\(8\): ok\(4\) before lowering/);
    assert.equal((await execute(command.command, ...command.arguments)).before, 'ok(5)');
  });

  it('is told the snapshot and the target of a run', async () => {
    await start({});
    editor.open(URI, snapshot('AFTER linkIR', example('result')) + snapshot('AFTER simplifyIR', example('result')));
    await editor.ask('slir/setTarget', { uri: URI, pick: { target: 'metal' } });
    const { command } = (await editor.ask('textDocument/codeLens', { textDocument: { uri: URI } })).at(-1);
    const { origin } = await execute(command.command, ...command.arguments, { args: '8' });
    assert.equal(origin, 'simplifyIR (a.slir), for metal');
    assert.ok(heard('window/showMessage')[0].message.endsWith(`Ran ${origin}.`));
  });

  it('is told that a run before linking has provisional IDs', async () => {
    await start({});
    editor.open(URI, snapshot('LOWER-TO-IR', example('dispatch')) + snapshot('AFTER linkIR', example('dispatch')));
    const summaryOf = async (snapshot) =>
      (await editor.ask('slir/run', { uri: URI, snapshot, function: '%areaOf', args: 'Square{3}', buffers: {} }))
        .summary;
    assert.match(await summaryOf(1), /provisional/);
    assert.doesNotMatch(await summaryOf(2), /provisional/);
  });

  it('is given a preview as a file, which follows each save, and is asked to refresh nothing', async () => {
    await start({ capabilities: { window: { showDocument: { support: true } } } });
    editor.open(URI, shade(1, 'add'));
    const path = fileURLToPath(await execute('slir.preview'));
    assert.match(readFileSync(path, 'utf8'), /add\(/);
    await eventually(() => assert.equal(fileURLToPath(heard('window/showDocument')[0].uri), path));
    await openView(await editor.ask('slir/snapshotView', { uri: URI, index: 1 }));
    editor.change(URI, { text: shade(1, 'xor') });
    editor.save(URI);
    await eventually(() => assert.match(readFileSync(path, 'utf8'), /xor\(/));
    assert.deepEqual(
      editor.heard.filter(({ method }) => method.endsWith('/refresh')),
      [],
    );
  });

  it('is offered only the commands that it does not have, and only when the user asks', async () => {
    await start({ options: { commands: ['slir.preview'] } });
    editor.open(URI, shade(1, 'add'));
    const position = { line: 2, character: 7 };
    const titles = async (context) => {
      const params = {
        textDocument: { uri: URI },
        range: { start: position, end: position },
        context: { diagnostics: [], ...context },
      };
      return (await editor.ask('textDocument/codeAction', params)).map(({ title }) => title);
    };
    const offered = await titles({ triggerKind: 1 });
    assert.ok(offered.includes('Run Light.shade') && !offered.includes('Preview the lowered IR'), offered.join());
    assert.deepEqual(await titles({ triggerKind: 2 }), []);
    assert.deepEqual(await titles({ triggerKind: 1, only: ['quickfix'] }), []);
  });
});

describe("a file's label", () => {
  afterEach(() => editor.stop());

  it('follows the folders of the workspace as they are added and removed', async () => {
    await start({ capabilities: { workspace: { ...SHOWS_VIEWS.workspace, workspaceFolders: true } } });
    const uri = 'file:///project/out/a.slir';
    const folders = [{ uri: 'file:///project', name: 'project' }];
    await editor.open(uri, example('target-switch'));
    async function previewAfter(event) {
      await editor.connection.sendNotification('workspace/didChangeWorkspaceFolders', { event });
      return view(await editor.ask('slir/preview', { uri, position: START }));
    }
    assert.match(await previewAfter({ added: folders, removed: [] }), /Lowered from out\/a\.slir/);
    assert.match(await previewAfter({ added: [], removed: folders }), /Lowered from a\.slir/);
    assert.deepEqual(heard('client/registerCapability'), []);
  });
});

/** After any sequence of a user's actions, an editor must show what a new server would. `SEQUENCES=200` tries more. */
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { LSPErrorCodes } from 'vscode-languageserver';
import { scratchFolder } from '../support/cli';
import { CONFORMANCES, LINKED } from '../support/conformance-dump';
import { shade, snapshot } from '../support/dumps';
import { eventually } from '../support/eventually';
import { example } from '../support/ir';
import { SHOWS_VIEWS, startServer } from '../support/server';

const START = { line: 0, character: 0 };
const SWITCH = example('errors/E41011-profile-too-old').replace(/^\/\/.*\n/gm, '');
const passes = (...names) =>
  names.map((name, at) => snapshot(`AFTER ${name}`, SWITCH + shade(1, ...Array(at + 1).fill('add')))).join('');

const BUFFERS = example('buffers').replace(/^\/\/.*\n/gm, '');
const conformances = (text) => snapshot('LOWER-TO-IR', BUFFERS) + text.replace('lowerReinterpret', 'simplify');

const TEXTS = [
  passes('link', 'simplify', 'inline'),
  passes('link', 'inline', 'other', 'simplify'),
  passes('link', 'simplify', 'legalizeIRForMetal'),
  `// slir: target=spirv profile=spirv_1_3\n${passes('link', 'simplify')}`,
  `// slir: target=spirv profile=spirv_1_6\n${passes('link', 'simplify')}`,
  snapshot('LOWER-TO-IR', BUFFERS.replace('Float, 3', 'Float, 2')),
  conformances(LINKED),
  conformances(CONFORMANCES),
  // Only the last snapshot differs from the text before, but the views of the others show what it records.
  conformances(CONFORMANCES.replace('SequentialIDDecoration(2', 'SequentialIDDecoration(5')),
  '',
];

const SETTINGS = [
  { target: 'wgsl' },
  { target: 'hlsl', matrixLayout: 'row' },
  { target: 'spirv', bufferLayout: 'scalar' },
  { dispatch: 'cascade' },
  { additionalTargets: ['spirv spirv_1_0'] },
  { lowerWhen: 'never' },
  { lowerWhen: 'onType' },
  {},
];

/** An editor with one file. It fetches and lists again only when the server tells it to. */
class Session {
  readonly path = join(folder, `${Math.random()}.slir`);
  readonly uri = pathToFileURL(this.path).href;
  readonly views = new Map();
  /** The text of the file's tab, if it has one. */
  buffer;
  isDirty = false;
  settings = {};
  snapshots;
  editor;
  private fetching = Promise.resolve();

  async start() {
    writeFileSync(this.path, TEXTS[0]);
    ({ editor: this.editor } = await startServer({ capabilities: SHOWS_VIEWS }));
    const inTurn = (work) => void (this.fetching = this.fetching.then(work).catch(() => undefined));
    const list = async () => (this.snapshots = await snapshotsOf(this));
    this.editor.connection.onRequest('workspace/textDocumentContent/refresh', ({ uri }) =>
      inTurn(() => this.reload(uri)),
    );
    this.editor.connection.onNotification('slir/sourceChanged', ({ change }) => change === 'text' && inTurn(list));
    await list();
  }

  private async reload(uri) {
    const text = await contentOf(this.editor, uri);
    if (!this.views.has(uri) || this.views.get(uri) === text) return;
    this.views.set(uri, text);
    this.editor.change(uri, { text });
  }

  async show(uri) {
    if (this.views.has(uri)) return;
    this.views.set(uri, await contentOf(this.editor, uri));
    this.editor.open(uri, this.views.get(uri));
  }

  tabs() {
    return [...(this.buffer === undefined ? [] : [this.uri]), ...this.views.keys()];
  }

  write(text) {
    writeFileSync(this.path, text);
    this.editor.connection.sendNotification('workspace/didChangeWatchedFiles', {
      changes: [{ uri: this.uri, type: 2 }],
    });
  }

  type(text) {
    this.editor.change(this.uri, { text: (this.buffer = text) });
    this.isDirty = true;
  }

  save() {
    this.editor.save(this.uri);
    this.isDirty = false;
  }
}

const folder = scratchFolder();
const contentOf = async (editor, uri) => (await editor.ask('workspace/textDocumentContent', { uri })).text;
const snapshotsOf = ({ editor, uri }) => editor.ask('slir/snapshots', { uri }).catch(refusal);
const among = (list, choice) => list[choice % list.length];

const ACTIONS = {
  open(session) {
    if (session.buffer === undefined)
      session.editor.open(session.uri, (session.buffer = readFileSync(session.path, 'utf8')));
  },
  close(session) {
    if (session.buffer !== undefined) session.editor.close(session.uri);
    Object.assign(session, { buffer: undefined, isDirty: false });
  },
  type: (session, choice) => session.buffer !== undefined && session.type(among(TEXTS, choice)),
  save(session) {
    if (!session.isDirty) return;
    session.write(session.buffer);
    session.save();
  },
  overwrite(session, choice) {
    session.write(among(TEXTS, choice));
    if (session.buffer === undefined || session.isDirty) return;
    session.type(among(TEXTS, choice));
    session.editor.connection.sendNotification('slir/reloaded', { uri: session.uri });
    session.isDirty = false;
  },
  pick({ editor, uri, views }, choice) {
    const pick = among([{ target: 'spirv', profile: 'spirv_1_4' }, { target: 'cuda' }, null], choice);
    return editor.ask('slir/setTarget', { uri: among([uri, ...views.keys()], choice), pick });
  },
  configure(session, choice) {
    session.settings = among(SETTINGS, choice);
    session.editor.connection.sendNotification('workspace/didChangeConfiguration', {
      settings: { slir: session.settings },
    });
  },
  preview: async (session) =>
    session.show(await session.editor.ask('slir/preview', { uri: session.uri, position: START })),
  snapshot: async (session, choice) =>
    session.show(await session.editor.ask('slir/snapshotView', { uri: session.uri, index: 1 + (choice % 3) })),
  async diff(session, choice) {
    const sides = await session.editor.ask('slir/diff', { uri: session.uri, before: 1, after: 2 + (choice % 2) });
    for (const side of [sides.before, sides.after]) await session.show(side);
  },
  async step(session, choice) {
    const steps = await session.editor.ask('slir/loweringSteps', {
      uri: session.uri,
      position: { line: 99, character: 0 },
    });
    if (steps.length > 0) await session.show(among(steps, choice).after);
  },
  /** What has been asked for once may be kept, and go stale. */
  look: (session) => shownBy(session.editor, session.tabs()),
  closeView({ editor, views }, choice) {
    const uri = among([...views.keys()], choice);
    if (views.delete(uri)) editor.close(uri);
  },
  pause: (_, choice) => delay(choice * 50),
};

/** A refusal is an answer too, as when the file has no such snapshot. Any other failure is a fault. */
function refusal(error) {
  if (error.code !== LSPErrorCodes.RequestFailed) throw error;
  return error.message;
}

async function shownIn(editor, uri) {
  const place = { uri, position: START };
  const range = { start: START, end: { line: 1000, character: 0 } };
  return {
    status: await editor.ask('slir/status', place),
    hints: await editor.ask('textDocument/inlayHint', { textDocument: { uri }, range }),
    layout: await editor.ask('slir/memoryLayout', place).catch(refusal),
    problems: editor.published(uri).at(-1)?.diagnostics ?? [],
  };
}

const shownBy = (editor, uris) => Promise.all(uris.map((uri) => shownIn(editor, uri)));

async function assertAsNew(session) {
  const { uri, views, buffer, settings } = session;
  const uris = session.tabs();
  // A choice lapses when the server sees that the directive has changed.
  const snapshots = await snapshotsOf(session);
  await shownBy(session.editor, uris);
  const picks = session.editor.heard.findLast(({ method }) => method === 'slir/picksChanged')?.picks;
  const { editor } = await startServer({ settings, options: { picks } });
  try {
    if (buffer !== undefined) editor.open(uri, buffer);
    const texts = new Map();
    for (const view of views.keys()) editor.open(view, texts.set(view, await contentOf(editor, view)).get(view));
    await eventually(async () => {
      assert.deepEqual(views, texts);
      assert.deepEqual(session.snapshots, snapshots);
      const expected = await shownBy(editor, uris);
      assert.ok(buffer === undefined || editor.published(uri).length > 0);
      assert.deepEqual(await shownBy(session.editor, uris), expected);
    });
  } finally {
    await editor.stop();
  }
}

describe('what an editor shows after a sequence of actions', () => {
  const action = fc.tuple(fc.constantFrom(...Object.keys(ACTIONS)), fc.nat(9));
  const sequences = fc.sample(fc.array(action, { minLength: 24, maxLength: 24 }), {
    numRuns: Number(process.env.SEQUENCES ?? 10),
    seed: 1,
  });
  for (const sequence of sequences) {
    it(`is what a new server shows: ${sequence.map((step) => step.join(' ')).join(', ')}`, async () => {
      const session = new Session();
      await session.start();
      try {
        for (const [name, choice] of [...sequence, ['save', 0]])
          await Promise.resolve(ACTIONS[name](session, choice)).catch(refusal);
        await assertAsNew(session);
      } finally {
        await session.editor.stop();
      }
    });
  }
});

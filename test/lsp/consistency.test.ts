/** After any sequence of a user's actions, an editor must show what a new server would. `SEQUENCES=200` tries more. */
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { scratchFolder } from '../support/cli';
import { shade, snapshot } from '../support/dumps';
import { eventually } from '../support/eventually';
import { example } from '../support/ir';
import { SHOWS_VIEWS, startServer } from '../support/server';

const START = { line: 0, character: 0 };
const SWITCH = example('errors/E41011-profile-too-old').replace(/^\/\/.*\n/gm, '');
const passes = (...names) =>
  names.map((name, at) => snapshot(`AFTER ${name}`, SWITCH + shade(1, ...Array(at + 1).fill('add')))).join('');

const TEXTS = [
  passes('link', 'simplify', 'inline'),
  passes('link', 'inline', 'other', 'simplify'),
  passes('link', 'simplify', 'legalizeIRForMetal'),
  `// slir: target=spirv profile=spirv_1_3\n${passes('link', 'simplify')}`,
  `// slir: target=spirv profile=spirv_1_6\n${passes('link', 'simplify')}`,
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
    const list = async () => (this.snapshots = await this.editor.ask('slir/snapshots', { uri: this.uri }));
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
    session.save();
  },
  pick({ editor, uri, views }, choice) {
    const pick = among([{ target: 'spirv', profile: 'spirv_1_4' }, { target: 'cuda' }, null], choice);
    return editor.ask('slir/setTarget', { uri: among([uri, ...views.keys()], choice), pick });
  },
  configure(session, choice) {
    session.settings = { target: among(['wgsl', 'hlsl', ''], choice) };
    session.editor.connection.sendNotification('workspace/didChangeConfiguration', {
      settings: { slir: session.settings },
    });
  },
  preview: async (session) =>
    session.show(await session.editor.ask('slir/preview', { uri: session.uri, position: START })),
  snapshot: async (session) =>
    session.show(await session.editor.ask('slir/snapshotView', { uri: session.uri, index: 2 })),
  diff: async (session) =>
    session.show((await session.editor.ask('slir/diff', { uri: session.uri, before: 1, after: 2 })).after),
  closeView({ editor, views }, choice) {
    const uri = among([...views.keys()], choice);
    if (views.delete(uri)) editor.close(uri);
  },
  pause: (_, choice) => delay(choice * 50),
};

async function shownBy(editor, uris) {
  const statuses = await Promise.all(uris.map((uri) => editor.ask('slir/status', { uri, position: START })));
  return { statuses, problems: uris.map((uri) => editor.published(uri).at(-1)?.diagnostics ?? []) };
}

async function assertAsNew(session) {
  const { uri, views, buffer, settings } = session;
  const uris = [...(buffer === undefined ? [] : [uri]), ...views.keys()];
  // A choice lapses when the server sees that the directive has changed.
  const snapshots = await session.editor.ask('slir/snapshots', { uri });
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
        for (const [name, choice] of [...sequence, ['save', 0]]) await ACTIONS[name](session, choice);
        await assertAsNew(session);
      } finally {
        await session.editor.stop();
      }
    });
  }
});

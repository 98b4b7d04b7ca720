/** The requests about targets, previews and runs. */
import type { Position } from 'vscode-languageserver';
import { SWITCHES_ALREADY_CHOSEN } from '../driver/preview';
import { parseWords, summarize } from '../driver/run/runner';
import { runTargetAt } from '../features/annotations/run-lens';
import { Refusal } from '../base/refusal';
import type { Status, TargetPick } from '../protocol';
import { isLinked, type SnapshotRange } from '../syntax/snapshot-index';
import { TARGET_NAMES } from '../target/capabilities';
import { chooseTarget, DEFAULT_PROFILE, profilesOf, targetLabel, type TargetChoice } from '../target/target';
import type { Checker } from './checker';
import { answer } from './custom-requests';
import type { Dumps } from './dumps';
import type { OpenDocument } from './open-document';
import { viewUri, type Side } from './view-uri';
import type { Views } from './views';
import type { Workspace } from './workspace';

const snapshotAt = ({ source, text }: OpenDocument, position: Position): SnapshotRange =>
  source.snapshotAt(text.offsetAt(position));

function choiceOf({ target, profile = DEFAULT_PROFILE }: TargetPick): TargetChoice {
  const [wrong] = chooseTarget({ target, profile }).unknown;
  if (wrong) throw new Refusal(wrong.message);
  return { target, profile };
}

export function provideLoweringRequests(workspace: Workspace, checker: Checker, views: Views, dumps: Dumps): void {
  const { connection, documents } = workspace;

  function statusOf(document: OpenDocument, position: Position): Status {
    const { target, assumed } = document.chosen();
    const { view, source } = document;
    const lowered = view?.kind === 'lowered' || view?.kind === 'step' ? documents.get(view.source) : undefined;
    const own = snapshotAt(document, position);
    const [index, count] =
      view?.kind === 'snapshot'
        ? [view.snapshot, dumps.indexed(view.source)?.snapshots.length ?? view.snapshot]
        : [own.index, source.snapshots.length];
    return {
      target: target.name,
      profile: target.profile,
      capabilities: target.capabilities,
      // A lowered view's own directive only repeats its source's target.
      assumed: lowered ? lowered.chosen(view?.kind === 'lowered' ? view.choice : undefined).assumed : assumed,
      snapshot: own.label === undefined ? undefined : { index, count, label: own.label, linked: isLinked(own) },
      dump:
        view?.kind === 'snapshot' || view?.kind === 'diff'
          ? view.source
          : source.snapshots.length > 1
            ? document.uri
            : undefined,
      caveat: isLinked(own) ? SWITCHES_ALREADY_CHOSEN : undefined,
    };
  }

  answer(connection, 'slir/status', ({ uri, position }) => {
    const document = documents.get(uri);
    if (!document) return null;
    // The user has come to this snapshot. In a large dump it has no lenses or folds until it is parsed.
    const snapshot = snapshotAt(document, position);
    if (document.source.snapshots.length > 1 && !document.source.parsedSnapshots.includes(snapshot.index)) {
      document.source.treeOf(snapshot);
      workspace.refresh('codeLens', 'foldingRange');
    }
    return statusOf(document, position);
  });

  answer(connection, 'slir/targets', () => TARGET_NAMES.map((name) => ({ name, profiles: profilesOf(name) })));

  answer(connection, 'slir/setTarget', ({ uri, pick }) => {
    const opened = workspace.opened(uri);
    // A preview has no target of its own to change.
    const document =
      opened.view?.kind === 'lowered' || opened.view?.kind === 'step' ? workspace.opened(opened.view.source) : opened;
    document.pick = pick ? choiceOf(pick) : {};
    checker.targetChanged(document);
    views.refresh(document);
    return null;
  });

  answer(connection, 'slir/preview', ({ uri, position, pick, snapshot: given }) => {
    const opened = workspace.opened(uri);
    const shown = opened.view?.kind === 'lowered' ? opened.view : undefined;
    const document = shown ? workspace.opened(shown.source) : opened;
    const snapshot = given ?? shown?.snapshot ?? snapshotAt(document, position).index;
    const choice = pick && choiceOf(pick);
    const detail = [
      document.source.snapshots.length > 1 && snapshot,
      choice ? targetLabel(document.chosen(choice).target) : 'lowered',
    ];
    // It may be open already, with the text of an earlier version.
    views.refresh(document);
    return viewUri({ kind: 'lowered', source: document.uri, snapshot, choice }, detail.filter(Boolean).join('.'));
  });

  answer(connection, 'slir/loweredRanges', ({ uri, range }) => {
    const document = documents.get(uri);
    return document ? views.loweredRanges(document, range) : [];
  });

  answer(connection, 'slir/loweringSteps', async ({ uri, position }, signal) => {
    const document = workspace.opened(uri);
    const { index } = snapshotAt(document, position);
    const steps = await workspace.foreground.run(
      'steps',
      { snapshot: document.excerpt(index), configuration: workspace.configurationOf(document) },
      signal,
    );
    return steps.map(({ pass, added, removed }) => {
      const side = (side: Side): string =>
        viewUri({ kind: 'step', source: uri, snapshot: index, pass, side }, `${side}-${pass}`);
      return { label: pass, title: pass, added, removed, before: side('before'), after: side('after') };
    });
  });

  answer(connection, 'slir/runTarget', ({ uri, position }) => runTargetAt(workspace.opened(uri).doc, position) ?? null);

  answer(connection, 'slir/run', async (params, signal) => {
    const document = workspace.opened(params.uri);
    const buffers = Object.entries(params.buffers).map(([name, text]) => {
      const words = parseWords(text);
      if (typeof words === 'string') throw new Refusal(words);
      return { name, words };
    });
    const call = { function: params.function, args: params.args, buffers };
    const request = {
      snapshot: document.excerpt(params.snapshot),
      configuration: workspace.configurationOf(document),
      call,
    };
    const comparison = await workspace.foreground.run('run', request, signal);
    if (!comparison) throw new Refusal('Nothing was run.');
    const { before, after, changedBy } = comparison;
    if (before.kind === 'refused') throw new Refusal(`This cannot be run: ${before.reason}.`);
    const frames = [before, after].flatMap((outcome) => (outcome && outcome.kind !== 'returned' ? outcome.frames : []));
    const stack = frames.map(({ span, message }) => ({
      function: message,
      location: document.doc.locationOf(span),
    }));
    return { before: summarize(before), after: after && summarize(after), changedBy, stack };
  });
}

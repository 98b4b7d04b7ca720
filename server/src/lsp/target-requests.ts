/** The requests about a file's target, and about the snapshot at the cursor. */
import type { Position } from 'vscode-languageserver';
import { Refusal } from '../base/refusal';
import { SWITCHES_ALREADY_CHOSEN } from '../driver/preview';
import { SetTargetRequest, StatusRequest, TargetsRequest, type Status, type TargetPick } from '../protocol/targets';
import { isLinked } from '../syntax/snapshot-index';
import { TARGET_NAMES } from '../target/capabilities';
import { labelWithSource, profilesOf } from '../target/target';
import type { OpenDocument } from './open-document';
import type { Services } from './services';
import { fileOf, viewOf } from './view-uri';

export function provideTargetRequests({ workspace, sources, changes, commands }: Services): void {
  function whyUnlowered(file: string): Status['unlowered'] {
    if (workspace.settings.lowerWhen === 'never') return 'off';
    return workspace.documents.get(file)?.awaitsSave ? 'edited' : undefined;
  }

  function statusOf(document: OpenDocument, position: Position): Status {
    const { uri, view } = document;
    const file = fileOf(uri);
    const index = view ? sources.indexShownBy(view) : document.snapshotAt(position).index;
    const snapshots = (view ? sources.outline(file) : document.source)?.snapshots ?? [];
    const shown = snapshots[(index ?? 0) - 1];
    const linked = shown !== undefined && isLinked(shown);
    const { target, assumed, targetSource, slangSource, compiledFor, contradictions } = sources.target(uri, index);
    return {
      target: target.name,
      profile: target.profile,
      capabilities: target.capabilities,
      assumed,
      label: labelWithSource({ target, targetSource }),
      targetSource,
      slang: target.release,
      slangSource,
      picked: sources.pickOf(file) !== undefined,
      compiledFor,
      warnings: contradictions.map(({ message }) => message),
      snapshot:
        shown?.label === undefined
          ? undefined
          : { index: shown.index, count: snapshots.length, label: shown.label, linked },
      dump: snapshots.length > 1 || view?.kind === 'snapshot' || view?.kind === 'diff' ? file : undefined,
      caveat: linked ? SWITCHES_ALREADY_CHOSEN : undefined,
      unlowered: whyUnlowered(file),
    };
  }

  async function setTarget(uri: string, pick: TargetPick | null): Promise<null> {
    // The pick is tied to the file's directive, which must have been read.
    if (!workspace.documents.has(fileOf(uri))) await sources.dump(uri);
    changes.pickTarget(fileOf(uri), pick);
    return null;
  }

  workspace.answer(StatusRequest, async ({ uri, position }) => {
    // A view's target is its file's, which may not have been read yet.
    if (viewOf(uri)) await sources.dump(uri).catch(() => undefined);
    const document = workspace.documents.get(uri);
    if (!document) return null;
    // The user has come to this snapshot, and will want its lenses and folds.
    if (document.source.snapshots.length > 1) document.source.treeOf(document.snapshotAt(position));
    workspace.refreshIfParsedMore(document);
    return statusOf(document, position);
  });

  workspace.answer(TargetsRequest, () => TARGET_NAMES.map((name) => ({ name, profiles: profilesOf(name) })));

  workspace.answer(SetTargetRequest, ({ uri, pick }) => setTarget(uri, pick));

  commands.add({
    id: 'slir.selectTarget',
    execute({ uri, options: { target, profile } }) {
      if (typeof target !== 'string')
        throw new Refusal('Name a target, as in { "target": "spirv", "profile": "spirv_1_4" }.');
      return setTarget(uri, { target, profile: typeof profile === 'string' ? profile : undefined });
    },
  });
  commands.add({ id: 'slir.clearTarget', execute: ({ uri }) => setTarget(uri, null) });
}

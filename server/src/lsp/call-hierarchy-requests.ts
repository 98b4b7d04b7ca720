/** The call hierarchy. Its tree is expanded bit by bit, perhaps after its file has been edited, written again or closed. */
import { MessageType, type CallHierarchyItem } from 'vscode-languageserver';
import { Refusal } from '../base/refusal';
import { oneLine } from '../base/text';
import {
  findItemAgain,
  incomingCalls,
  outgoingCalls,
  prepareCallHierarchy,
} from '../features/navigation/call-hierarchy';
import type { OpenDocument } from './open-document';
import { pageDocuments } from './page-documents';
import { withValidPositions } from './positions';
import type { Services } from './services';
import { findNamed, nameOfSnapshot } from './snapshot-names';
import { isPartial } from './view-uri';

const LACKS_CALLS = 'This diff shows only a part of its snapshot, so the call hierarchy lacks the other functions.';
const IS_CUT_OFF = 'This snapshot is cut off, so the call hierarchy may lack calls.';

interface InSnapshot {
  readonly snapshot?: string;
}

function withSnapshot(document: OpenDocument, item: CallHierarchyItem): CallHierarchyItem {
  const snapshot = nameOfSnapshot(document.dump, document.snapshotAt(item.selectionRange.start).index);
  return { ...item, data: { ...(item.data as object), snapshot } };
}

function asItIsNow(document: OpenDocument, item: CallHierarchyItem): CallHierarchyItem | undefined {
  const { doc, dump, source } = document;
  const name = (item.data as InSnapshot | undefined)?.snapshot;
  const found = typeof name === 'string' ? findNamed(dump, name) : document.snapshotAt(item.selectionRange.start);
  const snapshot = found && source.snapshots[found.index - 1];
  return snapshot && findItemAgain(doc, doc.modelOf(snapshot), item);
}

export function provideCallHierarchy(services: Services): void {
  const { workspace } = services;
  const { callHierarchy } = workspace.connection.languages;
  const documentOf = pageDocuments(services);

  /** An editor shows a failure as it shows no calls, so the user is told. */
  async function expand<Call>(
    given: CallHierarchyItem,
    callsOf: (document: OpenDocument, item: CallHierarchyItem) => Call[],
  ): Promise<Call[] | null> {
    const kept = withValidPositions(given);
    const document = await documentOf(kept.uri).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });
    const item = document && asItIsNow(document, kept);
    if (document && item) return callsOf(document, item);
    const message = `The call hierarchy is out of date: ${oneLine(kept.name)} has changed or is gone. Show it again.`;
    workspace.tell(message, MessageType.Warning);
    return null;
  }

  callHierarchy.onPrepare((params) => {
    const { textDocument, position } = withValidPositions(params);
    const document = workspace.documents.get(textDocument.uri);
    if (!document) return null;
    if (isPartial(document.view)) workspace.tell(LACKS_CALLS, MessageType.Warning);
    else if (document.snapshotAt(position).unclosed) workspace.tell(IS_CUT_OFF, MessageType.Warning);
    return workspace.using(document, () =>
      prepareCallHierarchy(document.doc, position).map((item) => withSnapshot(document, item)),
    );
  });
  callHierarchy.onIncomingCalls(({ item }) =>
    expand(item, (document, now) =>
      incomingCalls(document.doc, now).map((call) => ({ ...call, from: withSnapshot(document, call.from) })),
    ),
  );
  callHierarchy.onOutgoingCalls(({ item }) =>
    expand(item, (document, now) =>
      outgoingCalls(document.doc, now).map((call) => ({ ...call, to: withSnapshot(document, call.to) })),
    ),
  );
}

/** The snapshot that a document shows, and the way between the two. A diff shows it reprinted, without its debug information. */
import { Range } from 'vscode-languageserver';
import { countUpTo } from '../base/collections';
import { shift, type Span } from '../base/diagnostic';
import { Refusal } from '../base/refusal';
import type { Listing } from '../ir/text/printer';
import type { AtPosition } from '../protocol/messages';
import { requestFor, type DiffView } from './diff-sides';
import { snapshotViewUri } from './dump-views';
import type { Services } from './services';
import { nameOfSnapshot, snapshotNamed } from './snapshot-names';
import { fileNameOf, fileOf, viewOf, type View } from './view-uri';
import type { Call } from './workspace';

export const WITHOUT_DEBUG_INFO = 'without-debug-info';

/** Offsets count from the start of `text`. */
export interface DisplayedSnapshot {
  readonly text: string;
  /** Its name in its file. */
  readonly name: string;
  /** The place that was asked about. Undefined on a line that came from nowhere. */
  readonly offset: number | undefined;
  /** Where the document shows these spans, which must be in order and apart. */
  rangesOf(spans: readonly Span[]): Range[];
}

export async function displayedSnapshot(
  services: Services,
  { uri, position }: AtPosition,
  call: Call,
): Promise<DisplayedSnapshot> {
  const { workspace, sources } = services;
  const document = workspace.opened(uri);
  const { view, doc } = document;
  if (view?.kind === 'step') throw new Refusal('A step of the lowering has no debug information. Use the preview.');
  const dump = await sources.dump(uri, call);
  const own = document.snapshotAt(position).index;
  const index = view ? sources.indexShownBy(view) : own;
  if (index === undefined) throw new Refusal('This shows no snapshot of the dump.');
  const name = nameOfSnapshot(dump, index);

  if (view?.kind !== 'diff' && view?.kind !== WITHOUT_DEBUG_INFO) {
    const { text, offset: start } = document.excerpt(own);
    const rangesOf: DisplayedSnapshot['rangesOf'] = (spans) => spans.map((span) => doc.rangeOf(shift(span, start)));
    return { text, name, offset: doc.offsetAt(position) - start, rangesOf };
  }

  const { text: printed, origins } = await listingOf(services, view, call);
  const lines = printed.split('\n');
  if (document.source.text.trimEnd() !== printed.trimEnd()) {
    throw new Refusal(`${fileNameOf(fileOf(uri))} has changed since this was shown. Save it, and try again.`);
  }
  function rangesOf(spans: readonly Span[]): Range[] {
    return lines.flatMap((text, line) => {
      const start = origins[line]?.start ?? -1;
      const span = spans[countUpTo(spans, (each) => each.start, start) - 1];
      // The braces of a function have its origin too.
      const isShown = span !== undefined && start < span.end && /\w/.test(text);
      return isShown ? Range.create(line, text.search(/\S/), line, text.length) : [];
    });
  }
  return { text: (await dump.excerpt(index)).text, name, offset: origins[position.line]?.start, rangesOf };
}

/** A diff renames and reorders what it shows, and may show only a part. This is the same line in the snapshot itself. */
export async function placeInSnapshot(services: Services, place: AtPosition, call: Call): Promise<AtPosition> {
  if (viewOf(place.uri)?.kind !== 'diff') return place;
  const { name, offset = 0 } = await displayedSnapshot(services, place, call);
  const dump = await services.sources.dump(place.uri);
  const snapshot = snapshotNamed(dump, name);
  const { line, column } = await dump.place(snapshot.body.start + offset);
  const uri = snapshotViewUri(fileOf(place.uri), dump, snapshot.index);
  return { uri, position: { line: line - snapshot.line, character: column - 1 } };
}

export async function listingOf({ workspace, sources }: Services, view: View, call?: Call): Promise<Listing> {
  if (view.kind === 'diff') {
    const request = await requestFor(sources, view as DiffView);
    return (await workspace.foreground.run('diffListings', request, call?.signal))[view.side ?? 'after'];
  }
  const dump = await sources.dump(view.source);
  const { text } = await dump.excerpt(snapshotNamed(dump, view.snapshot ?? '').index);
  return workspace.foreground.run('withoutDebugInfo', text, call?.signal);
}

/** How slangc's work on one program ended, as far as the snapshots' labels and its messages show. */
import { isUnlinked } from '../../syntax/snapshot-index';
import { sourcesOf, type Outline, type SnapshotSummary } from '../dump/outline';
import { isOneOf, MOST_PICKED_PASSES, OPENING_PASSES } from '../dump/picked-passes';

export type Ending =
  | { readonly kind: 'finished' }
  /** The dump was asked for only some passes, so its end says nothing. */
  | { readonly kind: 'partial' }
  | { readonly kind: 'stopped' }
  | { readonly kind: 'internal-error'; readonly message: string }
  | { readonly kind: 'error'; readonly message: string; readonly index: number };

const INTERNAL_ERROR = /(?:error\[E|error )9999[79]\b/;

/** `-minimum-slang-optimization` leaves out the second. */
const CLOSING_PASSES = ['collectMetadata', 'checkUnsupportedInst'];

/** Those that a program was linked from, or else those at the dump's end, which were never linked. */
function modulesOf(first: SnapshotSummary | undefined, outline: Outline): SnapshotSummary[] {
  const { snapshots } = outline;
  if (!first) return snapshots.slice(snapshots.findLastIndex((snapshot) => !isUnlinked(snapshot)) + 1);
  return (sourcesOf(outline)[first.index - 1] ?? []).flatMap((index) => snapshots[index - 1] ?? []);
}

/** `own` are the program's snapshots. With none, this is about the front end. */
export function endingOf(own: readonly SnapshotSummary[], outline: Outline): Ending {
  const errors = [...modulesOf(own[0], outline), ...own].flatMap(({ index, messages }) =>
    messages.filter(({ severity }) => severity === 'error').map(({ text }) => ({ index, message: text })),
  );
  const internal = errors.find(({ message }) => INTERNAL_ERROR.test(message));
  if (internal) return { kind: 'internal-error', message: internal.message };
  if (errors[0]) return { kind: 'error', ...errors[0] };
  if (own.at(-1)?.unclosed) return { kind: 'stopped' };
  if (own.some((snapshot) => isOneOf(CLOSING_PASSES, snapshot))) return { kind: 'finished' };
  const wasToBeWhole = outline.snapshots.some(isUnlinked) || own.length > MOST_PICKED_PASSES;
  return { kind: wasToBeWhole && own.some((snapshot) => isOneOf(OPENING_PASSES, snapshot)) ? 'stopped' : 'partial' };
}

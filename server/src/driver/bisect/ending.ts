/** How slangc's work on one program ended, as far as the snapshots' labels and its messages show. */
import { isUnlinked } from '../../syntax/snapshot-index';
import type { Outline, SnapshotSummary } from '../dump/outline';
import { CLOSING_PASSES, isOneOf, OPENING_PASSES } from '../dump/picked-passes';

export type Ending =
  | { readonly kind: 'finished' }
  /** The dump was asked for only some passes, so its end says nothing. */
  | { readonly kind: 'partial' }
  | { readonly kind: 'stopped' }
  | { readonly kind: 'internal-error'; readonly message: string; readonly offset: number }
  | { readonly kind: 'error'; readonly message: string; readonly index: number; readonly isAfterPasses: boolean };

const INTERNAL_ERROR = /(?:error\[E|error )9999[79]\b|^internal compiler error: /;

/**
 * `own` are the program's snapshots. With none, this is about the front end. slangc links nothing once that has failed,
 * so an error among the modules is never a program's: in a log, it is another compilation's.
 */
export function endingOf(own: readonly SnapshotSummary[], outline: Outline): Ending {
  const errors = (own.length > 0 ? own : outline.snapshots.filter(isUnlinked)).flatMap(({ index, messages }) =>
    messages
      .filter(({ severity }) => severity === 'error')
      .map(({ text, span }) => ({ index, message: text, offset: span.start })),
  );
  const internal = errors.find(({ message }) => INTERNAL_ERROR.test(message));
  if (internal) return { kind: 'internal-error', ...internal };
  const closing = own.findLast((snapshot) => isOneOf(CLOSING_PASSES, snapshot));
  if (errors[0]) return { kind: 'error', ...errors[0], isAfterPasses: errors[0].offset >= (closing?.end ?? Infinity) };
  if (own.at(-1)?.unclosed) return { kind: 'stopped' };
  if (closing) return { kind: 'finished' };
  const wasToBeWhole = own.some((snapshot) => !snapshot.isPicked && isOneOf(OPENING_PASSES, snapshot));
  return { kind: wasToBeWhole ? 'stopped' : 'partial' };
}

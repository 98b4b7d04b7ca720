/** Formats a dump of any size, one snapshot at a time. */
import { shiftDiagnostic, type Diagnostic, type Span } from '../base/diagnostic';
import { withLineFeeds } from '../base/text';
import { formatSnapshot, lineEndOf } from '../syntax/formatter';
import { isTooLarge, parseItems, type Item } from '../syntax/snapshot-tree';
import { explainGarbled, explainWrapped } from './check/damage';
import { tooLarge } from './check/text-checks';
import type { Dump } from './dump/dump';

export interface FormattedPart {
  readonly text: string;
  readonly isChanged: boolean;
  /** Where the part ends in the dump. */
  readonly end: number;
  readonly errors: readonly Diagnostic[];
}

const COPIED_AT_ONCE = 1024 * 1024;

/** The parts, joined, are the whole file. */
export async function* formatDump(dump: Dump): AsyncGenerator<FormattedPart> {
  const lineEnd = lineEndOf(dump.head);
  let done = 0;
  for (const { body } of dump.snapshots) {
    yield* copy(dump, { start: done, end: body.start });
    if (isTooLarge(body)) {
      yield { text: '', isChanged: false, end: body.start, errors: [tooLarge(body)] };
      yield* copy(dump, body);
    } else yield formatBody(await dump.slice(body), body, lineEnd);
    done = body.end;
  }
  yield* copy(dump, { start: done, end: dump.length });
}

function formatBody(written: string, { start, end }: Span, lineEnd: string): FormattedPart {
  const original = withLineFeeds(written);
  const whole = { start: 0, end: original.length };
  const broken: Item[] = [];
  let itemCount = 0;
  function* items(): Generator<Item> {
    for (const item of parseItems(original, whole)) {
      itemCount++;
      if (item.errors.length > 0) broken.push(item);
      yield item;
    }
  }
  const text = formatSnapshot(original, whole, items(), lineEnd);
  const garbled = explainWrapped(broken, original, 0) ?? explainGarbled(broken, itemCount);
  const errors = garbled
    ? [shiftDiagnostic(garbled, start)]
    : broken.flatMap(({ errors, offset }) => errors.map((error) => shiftDiagnostic(error, start + offset)));
  return { text, isChanged: text !== written, end, errors };
}

async function* copy(dump: Dump, span: Span): AsyncGenerator<FormattedPart> {
  for (let start = span.start; start < span.end;) {
    const read = await dump.slice({ start, end: Math.min(span.end, start + COPIED_AT_ONCE) });
    // Each part is encoded by itself, so it must not end in half a character, or half a CRLF.
    const written = read.length > 1 ? read.replace(/[\r\ud800-\udbff]$/, '') : read;
    if (written === '') return;
    start += written.length;
    const text = withLineFeeds(written);
    yield { text, isChanged: text !== written, end: start, errors: [] };
  }
}

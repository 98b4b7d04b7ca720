import { formatSnapshots } from '../../server/src/syntax/formatter';

/** The whole text, as an editor has it once it has applied the formatter's edits. */
export const format = (source, indent = undefined) =>
  formatSnapshots(source, indent).reduceRight(
    (text, { body, newText }) => text.slice(0, body.start) + newText + text.slice(body.end),
    source.original,
  );

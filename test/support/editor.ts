/** Fixtures for features: `‸` is the cursor, and `«…»` marks the ranges that an answer should have. */
import assert from 'node:assert/strict';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { excerptOf, parseExcerpt } from '../../server/src/analysis/excerpt';
import { lower } from '../../server/src/analysis/lowering';
import { memo } from '../../server/src/collections';
import { Analysis } from '../../server/src/features/analysis';
import { hover } from '../../server/src/features/hover';
import { SourceFile } from '../../server/src/syntax/source-file';
import { configurationFor } from './ir';

export function analysisOf(text, { stale = false, noFacts = undefined, ...options } = {}) {
  const [source, configuration, known] = [new SourceFile(text), configurationFor(text, options), new Map()];
  const factsOf = (snapshot) =>
    noFacts ??
    memo(known, snapshot.index, () => ({
      stale,
      facts: lower(parseExcerpt(excerptOf(source, snapshot)), configuration).facts,
    }));
  return new Analysis(TextDocument.create('file:///a.slir', 'slir', 1, text), source, {
    target: () => configuration.target,
    factsOf,
  });
}

const unmarked = (text) => text.replace(/[‸«»]/g, '');

export function fixture(marked, options = {}) {
  const text = unmarked(marked);
  const analysis = analysisOf(text, options);
  const position = analysis.document.positionAt(unmarked(marked.split('‸')[0]).length);
  const apply = (edits) => TextDocument.applyEdits(analysis.document, edits);
  const assertRanges = (found) => {
    const edits = found.flatMap(({ range: { start, end } }) => [
      { range: { start, end: start }, newText: '«' },
      { range: { start: end, end }, newText: '»' },
    ]);
    assert.equal(apply(edits), marked.replace('‸', ''));
  };
  return { text, analysis, position, apply, assertRanges, whole: analysis.rangeOf({ start: 0, end: text.length }) };
}

/** Puts markers into `text`: each of `places` is a piece of it, with its markers. */
export const mark = (text, ...places) =>
  places.reduce((marked, place) => {
    assert.ok(marked.includes(unmarked(place)), `no ${place}`);
    return marked.replace(unmarked(place), () => place);
  }, text);

/** With runs of spaces as one, so that tables are easy to match. */
export function hoverText(marked, options = {}) {
  const { analysis, position } = fixture(marked, options);
  return hover(analysis, position, options.pictures)?.contents.value.replace(/ +/g, ' ');
}

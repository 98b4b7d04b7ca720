/** Fixtures for features: `‸` is the cursor, and `«…»` marks the ranges that an answer should have. */
import assert from 'node:assert/strict';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { memo } from '../../server/src/base/collections';
import { excerptOf, parseExcerpt } from '../../server/src/driver/excerpt';
import { lower } from '../../server/src/driver/lowering';
import { hover } from '../../server/src/features/hover';
import { DocumentModel } from '../../server/src/features/model/document-model';
import { SourceFile } from '../../server/src/syntax/source-file';
import { configurationFor } from './ir';

export function documentModelOf(text, { stale = false, noFacts = undefined, ...options } = {}) {
  const source = new SourceFile(text);
  const configuration = configurationFor(text, options);
  const known = new Map();
  const factsOf = (snapshot) =>
    noFacts ??
    memo(known, snapshot.index, () => ({
      stale,
      facts: lower(parseExcerpt(excerptOf(source, snapshot)), configuration).facts,
    }));
  return new DocumentModel(TextDocument.create('file:///a.slir', 'slir', 1, text), source, {
    target: () => configuration.target,
    targetIfPicked: (_, name) =>
      name === configuration.target.name
        ? configuration.target
        : { ...configuration.target, name, profile: undefined, capabilities: [] },
    factsOf,
  });
}

const unmarked = (text) => text.replace(/[‸«»]/g, '');

export function fixture(marked, options = {}) {
  const text = unmarked(marked);
  const doc = documentModelOf(text, options);
  const position = doc.document.positionAt(unmarked(marked.split('‸')[0]).length);
  const apply = (edits) => TextDocument.applyEdits(doc.document, edits);
  const assertRanges = (found) => {
    const edits = found.flatMap(({ range: { start, end } }) => [
      { range: { start, end: start }, newText: '«' },
      { range: { start: end, end }, newText: '»' },
    ]);
    assert.equal(apply(edits), marked.replace('‸', ''));
  };
  return { text, doc, position, apply, assertRanges, whole: doc.rangeOf({ start: 0, end: text.length }) };
}

/** Puts markers into `text`: each of `places` is a piece of it, with its markers. */
export const mark = (text, ...places) =>
  places.reduce((marked, place) => {
    assert.ok(marked.includes(unmarked(place)), `no ${place}`);
    return marked.replace(unmarked(place), () => place);
  }, text);

/** With runs of spaces as one, so that tables are easy to match. */
export function hoverText(marked, options = {}) {
  const { doc, position } = fixture(marked, options);
  return hover(doc, position, options.pictures)?.contents.value.replace(/ +/g, ' ');
}

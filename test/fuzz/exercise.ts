/** Puts one text through everything. It throws if anything throws, or breaks a promise. */
import assert from 'node:assert/strict';
import { withoutColours } from '../../server/src/base/text';
import { unifiedDiff } from '../../server/src/diff/align';
import { checkExcerpt } from '../../server/src/driver/check/text-checks';
import { alignTexts } from '../../server/src/driver/diff/changes';
import { reportLayouts } from '../../server/src/driver/layout/report';
import { lower } from '../../server/src/driver/lowering';
import { inactiveCases } from '../../server/src/features/annotations/inactive-cases';
import { inlayHints } from '../../server/src/features/annotations/inlay-hints';
import { runLenses, runTargetAt } from '../../server/src/features/annotations/run-lens';
import { semanticTokens } from '../../server/src/features/annotations/semantic-tokens';
import { completion } from '../../server/src/features/editing/completion';
import { quickFixes } from '../../server/src/features/editing/quick-fixes';
import { prepareRename, rename } from '../../server/src/features/editing/rename';
import { signatureHelp } from '../../server/src/features/editing/signature-help';
import { hover } from '../../server/src/features/hover';
import {
  incomingCalls,
  outgoingCalls,
  prepareCallHierarchy,
} from '../../server/src/features/navigation/call-hierarchy';
import { definition, typeDefinition } from '../../server/src/features/navigation/definition';
import { foldingRanges } from '../../server/src/features/navigation/folding';
import { followedAt } from '../../server/src/features/navigation/followed-item';
import { implementations } from '../../server/src/features/navigation/implementations';
import { highlights, references } from '../../server/src/features/navigation/references';
import { selectionRange } from '../../server/src/features/navigation/selection';
import { outline, workspaceSymbols } from '../../server/src/features/navigation/symbols';
import { format } from '../../server/src/syntax/formatter';
import { SourceFile } from '../../server/src/syntax/source-file';
import { documentModelOf } from '../support/editor';
import { check, configurationFor, parse, textOf } from '../support/ir';

const MALFORMED = [
  'syntax',
  'undefined-name',
  'duplicate-name',
  'missing-terminator',
  'early-terminator',
  'use-before-definition',
  'branch-target',
  'branch-arguments',
];

const visible = (text) => withoutColours(text).replace(/\s/g, '');

export function exercise(text, positions = 12) {
  const diagnostics = check(text);
  assert.deepEqual(
    diagnostics.filter(({ code }) => code === 'internal').map(({ message }) => message),
    [],
  );
  for (const { span } of diagnostics)
    assert.ok(span.start >= 0 && span.start <= span.end && span.end <= text.length, 'a span lies outside the text');

  const snapshot = parse(text);
  const configuration = configurationFor(text);
  const lowering = lower(snapshot, configuration);
  assert.deepEqual(lowering.textDiagnostics(), checkExcerpt(snapshot), 'the reader overlooked a flaw');
  const lowered = textOf(lowering.module);
  if (diagnostics.every(({ code }) => code.startsWith('run-'))) {
    const faults = check(lowered).filter(({ code }) => MALFORMED.includes(code));
    assert.deepEqual(
      faults.map(({ code }) => code),
      [],
      'sound IR was lowered to malformed IR',
    );
  }
  reportLayouts(snapshot, configuration);
  assert.deepEqual(unifiedDiff(alignTexts(snapshot.text, snapshot.text)), [], 'a snapshot differs from itself');

  const formatted = format(new SourceFile(text));
  assert.equal(format(new SourceFile(formatted)), formatted, 'formatting is not idempotent');
  assert.equal(visible(formatted), visible(text), 'formatting changed more than white space');
  assert.equal(textOf(lower(parse(formatted), configuration).module), lowered, 'formatting changed the meaning');

  exerciseFeatures(documentModelOf(text), diagnostics, positions);
}

function exerciseFeatures(doc, diagnostics, positions) {
  const { length } = doc.source.text;
  const whole = doc.rangeOf({ start: 0, end: length });
  for (const feature of [foldingRanges, runLenses, semanticTokens]) feature(doc);
  workspaceSymbols(doc, 'a');
  inlayHints(doc, whole, { fieldOffsets: true, sizes: true, tableIds: true, capabilityNames: true });
  inactiveCases(doc, doc.modelAt(0));
  quickFixes(doc, whole, diagnostics);
  for (const { range, selectionRange } of outline(doc).flatMap((symbol) => [symbol, ...(symbol.children ?? [])])) {
    const [outer, inner] = [range, selectionRange].map((each) => doc.spanOf(each));
    assert.ok(outer.start <= inner.start && inner.end <= outer.end, 'an editor would refuse the outline');
  }

  const spread = Array.from({ length: positions }, (_, at) => (at * 7919 + length * 31) % (length + 1));
  for (const offset of [...spread, ...diagnostics.slice(0, 5).flatMap(({ span }) => [span.start, span.end])]) {
    const position = doc.document.positionAt(offset);
    for (const feature of [
      hover,
      definition,
      typeDefinition,
      implementations,
      references,
      highlights,
      selectionRange,
      completion,
      signatureHelp,
      prepareRename,
      runTargetAt,
      followedAt,
    ]) {
      feature(doc, position, true);
    }
    rename(doc, position, 'renamed');
    quickFixes(doc, { start: position, end: position }, diagnostics);
    for (const item of prepareCallHierarchy(doc, position))
      [incomingCalls, outgoingCalls].forEach((calls) => calls(doc, item));
  }
}

/** Puts one text through everything. It throws if anything throws, or breaks a promise. */
import assert from 'node:assert/strict';
import { alignTexts } from '../../server/src/analysis/changes';
import { reportLayouts } from '../../server/src/analysis/layout-report';
import { lower } from '../../server/src/analysis/lowering';
import { checkExcerpt } from '../../server/src/analysis/text-checks';
import { unifiedDiff } from '../../server/src/diff/align';
import { incomingCalls, outgoingCalls, prepareCallHierarchy } from '../../server/src/features/call-hierarchy';
import { completion } from '../../server/src/features/completion';
import { definition, typeDefinition } from '../../server/src/features/definition';
import { foldingRanges } from '../../server/src/features/folding';
import { followedAt } from '../../server/src/features/followed-item';
import { hover } from '../../server/src/features/hover';
import { implementations } from '../../server/src/features/implementations';
import { inactiveCases } from '../../server/src/features/inactive-cases';
import { inlayHints } from '../../server/src/features/inlay-hints';
import { quickFixes } from '../../server/src/features/quick-fixes';
import { highlights, references } from '../../server/src/features/references';
import { prepareRename, rename } from '../../server/src/features/rename';
import { runLenses, runTargetAt } from '../../server/src/features/run-lens';
import { selectionRange } from '../../server/src/features/selection';
import { semanticTokens } from '../../server/src/features/semantic-tokens';
import { signatureHelp } from '../../server/src/features/signature-help';
import { outline, workspaceSymbols } from '../../server/src/features/symbols';
import { format } from '../../server/src/syntax/formatter';
import { SourceFile } from '../../server/src/syntax/source-file';
import { analysisOf } from '../support/editor';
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

export function exercise(text, positions = 12) {
  const diagnostics = check(text);
  assert.deepEqual(
    diagnostics.filter(({ code }) => code === 'internal').map(({ message }) => message),
    [],
  );
  for (const { span } of diagnostics)
    assert.ok(span.start >= 0 && span.start <= span.end && span.end <= text.length, 'a span lies outside the text');

  const [snapshot, configuration] = [parse(text), configurationFor(text)];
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
  assert.equal(formatted.replace(/\s/g, ''), text.replace(/\s/g, ''), 'formatting changed more than white space');
  assert.equal(textOf(lower(parse(formatted), configuration).module), lowered, 'formatting changed the meaning');

  exerciseFeatures(analysisOf(text), diagnostics, positions);
}

function exerciseFeatures(analysis, diagnostics, positions) {
  const { length } = analysis.source.text;
  const whole = analysis.rangeOf({ start: 0, end: length });
  for (const feature of [foldingRanges, runLenses, semanticTokens]) feature(analysis);
  workspaceSymbols(analysis, 'a');
  inlayHints(analysis, whole, { fieldOffsets: true, sizes: true, tableIds: true, capabilityNames: true });
  inactiveCases(analysis, analysis.modelAt(0));
  quickFixes(analysis, whole, diagnostics);
  for (const { range, selectionRange } of outline(analysis).flatMap((symbol) => [symbol, ...(symbol.children ?? [])])) {
    const [outer, inner] = [range, selectionRange].map((each) => analysis.spanOf(each));
    assert.ok(outer.start <= inner.start && inner.end <= outer.end, 'an editor would refuse the outline');
  }

  const spread = Array.from({ length: positions }, (_, at) => (at * 7919 + length * 31) % (length + 1));
  for (const offset of [...spread, ...diagnostics.slice(0, 5).flatMap(({ span }) => [span.start, span.end])]) {
    const position = analysis.document.positionAt(offset);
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
      feature(analysis, position, true);
    }
    rename(analysis, position, 'renamed');
    quickFixes(analysis, { start: position, end: position }, diagnostics);
    for (const item of prepareCallHierarchy(analysis, position))
      [incomingCalls, outgoingCalls].forEach((calls) => calls(analysis, item));
  }
}

/** Narrows a pass's change to the functions that bear on the verdict. */
import { encloses, shift, type Span } from '../../base/diagnostic';
import { Refusal } from '../../base/refusal';
import { unifiedDiff, type Alignment, type GlobalPair, type Side } from '../../diff/align';
import { displayName } from '../../ir/describe';
import { forEachWithin, type Inst } from '../../ir/inst';
import { innermostResult } from '../../ir/value';
import { alignmentOf } from '../diff/changes';
import { parseExcerpt, type Excerpt } from '../excerpt';
import type { FunctionTrace } from '../run/execute';
import { shaderLineAt } from '../shader/locate';
import { describeShaderLine, textOfShaderLine } from '../shader/shader-lines';
import type { Explanation, ShaderPlace } from './result';

export interface ExplainRequest extends Readonly<Record<Side, Excerpt>> {
  readonly traces: Readonly<Record<Side, readonly FunctionTrace[]>>;
  /** In `after`. If there are any, the functions that hold them are shown. */
  readonly faults: readonly Span[];
}

function holdsAny(global: Inst | undefined, faults: readonly Span[]): boolean {
  let holds = false;
  if (global)
    forEachWithin(global, ({ origin }) => (holds ||= faults.some((fault) => origin && encloses(origin, fault))));
  return holds;
}

/** A function that only got other arguments is a victim, and is left out if another made the difference. */
function ranDifferently(pairs: readonly GlobalPair[], traces: ExplainRequest['traces']): GlobalPair[] {
  const traceOf = (side: Side, global: Inst | undefined): FunctionTrace | undefined =>
    global && traces[side].find(({ name }) => name === innermostResult(global).name);
  const traced = pairs.map((pair) => ({
    pair,
    before: traceOf('before', pair.before),
    after: traceOf('after', pair.after),
  }));
  const differing = traced.filter(({ before, after }) => before?.outputs !== after?.outputs);
  const causes = differing.filter(({ before, after }) => !before || !after || before.inputs === after.inputs);
  return (causes.length > 0 ? causes : differing).map(({ pair }) => pair);
}

/** Where the first line of the later global that differs from the earlier one came from. */
function firstChange(alignment: Alignment, pair: GlobalPair | undefined): Span | undefined {
  if (!pair?.before || !pair.after) return undefined;
  const { before, after } = alignment.sectionOf(pair);
  const { origins } = alignment.listing('after', { name: displayName(pair.after), exact: { after: pair.after.name } });
  return origins[after.findIndex((line, at) => line !== before[at])];
}

function shaderPlaceAt(excerpt: Excerpt, span: Span | undefined): ShaderPlace | undefined {
  try {
    const line = span && shaderLineAt(parseExcerpt(excerpt), excerpt.offset + span.start);
    return (
      line && { file: line.file.path, line: line.line, place: describeShaderLine(line), text: textOfShaderLine(line) }
    );
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export function explain({ before, after, traces, faults }: ExplainRequest): Explanation {
  const alignment = alignmentOf({ before: before.text, after: after.text });
  const spans = faults.map((span) => shift(span, -after.offset));
  const diffOf = (pairs: readonly GlobalPair[]): string[] =>
    unifiedDiff(pairs.map((pair) => alignment.sectionOf(pair)));
  const changed = alignment.pairs.filter((pair) => diffOf([pair]).length > 0);
  const relevant =
    spans.length > 0 ? changed.filter((pair) => holdsAny(pair.after, spans)) : ranDifferently(changed, traces);
  const functions = new Set(relevant.flatMap((pair) => pair.after ?? pair.before ?? []).map(displayName));
  return {
    functions: [...functions],
    diff: diffOf(relevant.length > 0 ? relevant : changed),
    source: shaderPlaceAt(
      after,
      spans[0] ??
        firstChange(
          alignment,
          relevant.find((pair) => pair.before && pair.after),
        ),
    ),
  };
}

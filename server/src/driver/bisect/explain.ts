/** Narrows a pass's change to the functions that bear on the verdict. */
import { encloses, shift, type Span } from '../../base/diagnostic';
import { Refusal } from '../../base/refusal';
import { unifiedDiff, type Alignment, type GlobalPair, type Side } from '../../diff/align';
import { displayName } from '../../ir/describe';
import { forEachMention, forEachWithin, type Inst } from '../../ir/inst';
import { Op, opSet } from '../../ir/opcodes';
import { declaredIdOf, isKind } from '../../ir/types';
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

interface Traced {
  readonly pair: GlobalPair;
  readonly before: FunctionTrace | undefined;
  readonly after: FunctionTrace | undefined;
}

function withTraces(pairs: readonly GlobalPair[], traces: ExplainRequest['traces']): Traced[] {
  const byName = (side: Side): Map<string | undefined, FunctionTrace> =>
    new Map(traces[side].map((trace) => [trace.name, trace]));
  const [before, after] = [byName('before'), byName('after')];
  return pairs.map((pair) => ({
    pair,
    before: pair.before && before.get(innermostResult(pair.before).name),
    after: pair.after && after.get(innermostResult(pair.after).name),
  }));
}

/**
 * One that got other inputs may be a mere victim, and comes later. It cannot be cleared: its inputs also differ when a
 * pass inlines its callee, or gives a value another form.
 */
function likeliestFirst(differing: readonly Traced[]): GlobalPair[] {
  const rank = ({ before, after }: Traced): number => (before && after ? Number(before.inputs !== after.inputs) : 2);
  return differing.toSorted((a, b) => rank(a) - rank(b)).map(({ pair }) => pair);
}

const NOT_DATA = opSet(Op.func, Op.generic, Op.global_param, Op.key, Op.struct);

/** A global's parent is the module. */
const isData = (value: Inst): boolean => !value.parent?.parent && !isKind(value.type) && !NOT_DATA.has(value.op);

/** The constants, variables and tables that `functions` use, directly or through each other. */
function dataUsedBy(functions: readonly Inst[]): Set<Inst> {
  const reached = new Set(functions);
  for (const user of reached)
    forEachWithin(user, (inst) => forEachMention(inst, (leaf) => void (isData(leaf) && reached.add(leaf))));
  return new Set([...reached].filter(isData));
}

const isEmptyTable = (global: Inst | undefined): boolean =>
  global?.op === Op.witness_table && global.children.length === 0;

/** Of its decorations, only a table's ID can change a result. That is all that an empty table has. */
function holdsOtherData(alignment: Alignment, pair: GlobalPair): boolean {
  const { before, after } = alignment.sectionOf(pair);
  const codeOf = (lines: readonly string[]): string => lines.filter((line) => !/^\s*\[/.test(line)).join('\n');
  const ids = [pair.before, pair.after].flatMap((global) => (global && declaredIdOf(global)) ?? []);
  const isEmpty = isEmptyTable(pair.before) && isEmptyTable(pair.after);
  return new Set(ids).size > 1 || (!isEmpty && codeOf(before) !== codeOf(after));
}

/** The changed data that the run may have used. An ID can lead to a table that no code names. */
function changedData(alignment: Alignment, changed: readonly GlobalPair[], traced: readonly Traced[]): GlobalPair[] {
  const used = dataUsedBy(traced.flatMap(({ pair, after }) => (after && pair.after) ?? []));
  const mayBeUsed = (global: Inst): boolean => used.has(global) || global.op === Op.witness_table;
  return changed.filter(
    (pair) => pair.before && pair.after && mayBeUsed(pair.after) && holdsOtherData(alignment, pair),
  );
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
  const isChanged = new Set(changed);
  const traced = withTraces(alignment.pairs, traces);
  const relevant =
    spans.length > 0
      ? changed.filter((pair) => holdsAny(pair.after, spans))
      : likeliestFirst(
          traced.filter(({ pair, before, after }) => isChanged.has(pair) && before?.outputs !== after?.outputs),
        );
  const isNarrowed = spans.length === 0 && relevant.length > 0;
  const data = isNarrowed ? changedData(alignment, changed, traced).filter((pair) => !relevant.includes(pair)) : [];
  const others = traced.filter(
    ({ pair, after }) => isNarrowed && after && isChanged.has(pair) && !relevant.includes(pair),
  );
  const shown = [...relevant, ...data];
  return {
    functions: [...new Set(relevant.map((pair) => alignment.nameOf(pair)))],
    globals: [...new Set(data.map((pair) => alignment.sectionOf(pair).title))],
    shown: shown.map((pair) => ({ name: alignment.nameOf(pair), before: pair.before?.name, after: pair.after?.name })),
    others: [...new Set(others.map(({ pair }) => alignment.nameOf(pair)))],
    diff: diffOf(shown.length > 0 ? shown : changed),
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

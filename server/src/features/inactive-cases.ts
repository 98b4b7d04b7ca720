/** The cases of target switches that the current target discards, for the editor to dim. */
import { DiagnosticSeverity, DiagnosticTag, type Diagnostic } from 'vscode-languageserver';
import { depthFirst, successorsOf } from '../ir/control-flow';
import type { SyntaxView } from '../ir/syntax-view';
import type { Span } from '../syntax/diagnostic';
import { casesOf, judgeCases } from '../target/switch-cases';
import { targetLabel, type Target } from '../target/target';
import type { Analysis } from './analysis';
import { wholeSpan } from './cursor';
import type { SnapshotModel } from './snapshot-model';

export function inactiveCases(analysis: Analysis, model: SnapshotModel): Diagnostic[] {
  const target = analysis.host.target();
  const entries = new Set(model.withOpcode('targetSwitch').flatMap((inst) => inst.parent?.parent?.children[0] ?? []));
  return [...entries]
    .flatMap((entry) => discardedSpans(entry, target))
    .map((span) => ({
      range: analysis.rangeOf(span),
      severity: DiagnosticSeverity.Hint,
      tags: [DiagnosticTag.Unnecessary],
      source: 'slir',
      code: 'inactive-case',
      message: `Discarded on ${targetLabel(target)}.`,
    }));
}

/** The blocks that only discarded cases lead to. */
function discardedSpans(entry: SyntaxView, target: Target): Span[] {
  const kept = new Set([entry]);
  for (const block of kept) {
    const terminator = block.children.at(-1);
    const cases = terminator?.op === 'targetSwitch' ? casesOf(terminator, target.release) : undefined;
    const verdicts = cases ? judgeCases(cases, target) : [];
    const next =
      cases?.filter((_, at) => verdicts[at]?.kind === 'wins').map((each) => each.block) ?? successorsOf(block);
    for (const successor of next) kept.add(successor);
  }
  return [...depthFirst(entry).order.keys()].filter((block) => !kept.has(block)).map(wholeSpan);
}

/** The cases of target switches that the current target discards, for the editor to dim. */
import { DiagnosticSeverity, DiagnosticTag, type Diagnostic } from 'vscode-languageserver';
import { depthFirst, successorsOf, terminatorOf } from '../../analysis/control-flow';
import type { Span } from '../../base/diagnostic';
import { Op } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { casesOf, judgeCases } from '../../target/switch-cases';
import { labelWithCapabilities, type Target } from '../../target/target';
import { wholeSpan } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import type { SnapshotModel } from '../model/snapshot-model';

export function inactiveCases(doc: DocumentModel, model: SnapshotModel): Diagnostic[] {
  const target = doc.host.target(model.range);
  const entries = new Set(model.withOpcode(Op.targetSwitch).flatMap((inst) => inst.parent?.parent?.children[0] ?? []));
  return [...entries]
    .flatMap((entry) => discardedSpans(entry, target))
    .map((span) => ({
      range: doc.rangeOf(span),
      severity: DiagnosticSeverity.Hint,
      tags: [DiagnosticTag.Unnecessary],
      source: 'slir',
      code: 'inactive-case',
      message: `Discarded on ${labelWithCapabilities(target)}.`,
    }));
}

/** The blocks that only discarded cases lead to. */
function discardedSpans(entry: SyntaxView, target: Target): Span[] {
  const kept = new Set([entry]);
  for (const block of kept) {
    const terminator = terminatorOf(block);
    const cases = terminator?.op === Op.targetSwitch ? casesOf(terminator, target.release) : undefined;
    const verdicts = cases ? judgeCases(cases, target) : [];
    const next =
      cases?.filter((_, at) => verdicts[at]?.kind === 'wins').map((each) => each.block) ?? successorsOf(block);
    for (const successor of next) kept.add(successor);
  }
  return [...depthFirst(entry).order.keys()].filter((block) => !kept.has(block)).map(wholeSpan);
}

/** What the verifier, the passes and the run comments find in a file, each fault once. */
import { groupBy } from '../../base/collections';
import { displayName } from '../../ir/describe';
import { SyntaxViews } from '../../ir/text/syntax-view';
import { isError, type Diagnostic } from '../../base/diagnostic';
import { listed } from '../../base/text';
import { targetLabel, type Target } from '../../target/target';
import { parseExcerpt, type Excerpt, type ParsedExcerpt } from '../excerpt';
import type { Facts } from '../facts';
import { lower, type Configuration, type Lowering } from '../lowering';
import { checkRunComments } from '../run/run-comments';

export interface ProblemsRequest {
  readonly snapshots: readonly Excerpt[];
  readonly configuration: Configuration;
  readonly otherTargets: readonly Target[];
  /** False to run the verifier alone. */
  readonly lowers: boolean;
}

export interface Problems {
  readonly diagnostics: readonly Diagnostic[];
  /** By snapshot number. */
  readonly facts: ReadonlyMap<number, Facts>;
}

export function findProblems(
  request: ProblemsRequest,
  parse: (excerpt: Excerpt) => ParsedExcerpt = parseExcerpt,
): Problems {
  const facts = new Map<number, Facts>();
  const distinct = new Map<string, Diagnostic>();
  for (const excerpt of request.snapshots) {
    const snapshot = parse(excerpt);
    const lowering = lower(snapshot, request.configuration, request.lowers ? {} : { passes: [] });
    if (lowering.facts) facts.set(snapshot.index, lowering.facts);
    const found = request.lowers ? withOtherTargets(snapshot, request, lowering) : lowering.diagnostics;
    if (request.lowers) found.push(...checkRunComments(snapshot, request.configuration, !found.some(isError)));
    if (found.length === 0) continue;

    const views = new SyntaxViews(snapshot.tree);
    const groups = groupBy(found, ({ span, code, message }) => {
      const item = snapshot.tree.itemBefore(span.start);
      // Numbered names are dealt afresh in each snapshot.
      return `${code} ${item && displayName(views.of(item, item.root))} ${message}`.replace(/%\d+/g, '%');
    });
    for (const [key, group] of groups) {
      group.forEach((diagnostic, at) => {
        const earlier = distinct.get(`${at} ${key}`);
        if (!earlier || (isError(diagnostic) && !isError(earlier))) distinct.set(`${at} ${key}`, diagnostic);
      });
    }
  }
  return { diagnostics: [...distinct.values()], facts };
}

/** The verifier's findings hold for every target, and are the only ones that name none. */
function withOtherTargets(
  snapshot: ParsedExcerpt,
  { configuration, otherTargets }: ProblemsRequest,
  { diagnostics: own, malformed }: Lowering,
): Diagnostic[] {
  const targets = [
    ...new Map([configuration.target, ...otherTargets].map((target) => [JSON.stringify(target), target])).values(),
  ];
  if (targets.length === 1) return own;
  const findings = targets.flatMap((target, at) => {
    const found =
      at === 0
        ? own.slice(malformed.length)
        : lower(snapshot, { ...configuration, target }, { verifies: false }).diagnostics;
    return found.map((diagnostic) => ({ diagnostic, label: targetLabel(target) }));
  });
  const merged = [
    ...groupBy(findings, ({ diagnostic }) => `${diagnostic.span.start} ${diagnostic.code}`).values(),
  ].flatMap((group) => {
    const lead = (group.find(({ diagnostic }) => isError(diagnostic)) ?? group[0])?.diagnostic;
    if (!lead) return [];
    const others = new Set(
      group.map(({ diagnostic }) => diagnostic.message).filter((message) => message !== lead.message),
    );
    return {
      ...lead,
      message: `${lead.message} Affects ${listed([...new Set(group.map(({ label }) => label))])}.`,
      related: [...(lead.related ?? []), ...[...others].map((message) => ({ span: lead.span, message }))],
    };
  });
  return [...malformed, ...merged];
}

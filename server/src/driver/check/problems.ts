/** What the verifier, the passes and the run comments find in a file, each fault once. */
import { groupBy } from '../../base/collections';
import { isError, type Diagnostic } from '../../base/diagnostic';
import { listed } from '../../base/text';
import { labelWithCapabilities, type Target } from '../../target/target';
import { parseExcerpt, type Excerpt, type ParsedExcerpt } from '../excerpt';
import type { Facts } from '../facts';
import { lower, type Configuration, type Lowering } from '../lowering';
import { checkRunComments } from '../run/run-comments';
import { FaultLog } from './fault-log';

interface ProblemSettings {
  readonly otherTargets: readonly Target[];
  /** False to run the verifier alone. */
  readonly lowers: boolean;
  /** Also report syntax errors and faults of names. */
  readonly checksText?: boolean;
}

export interface ProblemsRequest extends ProblemSettings {
  /** One with a `target` is lowered for that, as each program of a dump is for its own. */
  readonly snapshots: readonly (Excerpt & { readonly target?: Target })[];
  readonly configuration: Configuration;
}

export interface Problems {
  readonly diagnostics: readonly Diagnostic[];
  /** By snapshot number. */
  readonly facts: ReadonlyMap<number, Facts>;
}

export function findProblems({ snapshots, configuration, ...settings }: ProblemsRequest): Problems {
  const finder = new ProblemFinder(settings);
  const facts = new Map<number, Facts>();
  for (const { target = configuration.target, ...excerpt } of snapshots) {
    const isLast = excerpt.index === snapshots.at(-1)?.index;
    const known = finder.add(excerpt, { ...configuration, target }, { gathersFacts: true, isLast });
    if (known) facts.set(excerpt.index, known);
  }
  return { diagnostics: finder.diagnostics, facts };
}

/** Takes the snapshots of a file in order, and keeps nothing of one but its faults. */
export class ProblemFinder {
  private readonly log = new FaultLog();

  constructor(private readonly settings: ProblemSettings) {}

  get diagnostics(): Diagnostic[] {
    return this.log.diagnostics;
  }

  get isFull(): boolean {
    return this.log.isFull;
  }

  /** For an unlinked module, or the first snapshot of a program. */
  add(excerpt: Excerpt, configuration: Configuration, { gathersFacts = false, isLast = false }): Facts | undefined {
    const { lowers, otherTargets, checksText } = this.settings;
    const snapshot = parseExcerpt(excerpt);
    const lowering = lower(snapshot, configuration, lowers ? { gathersFacts, onlyDiagnoses: true } : { passes: [] });
    const found = lowers ? withOtherTargets(snapshot, configuration, otherTargets, lowering) : lowering.diagnostics;
    if (lowers) found.push(...checkRunComments(snapshot, configuration, !lowering.diagnostics.some(isError)));
    const text = checksText ? lowering.textDiagnostics() : [];
    if (isLast) this.log.addLast(snapshot, text, found);
    else this.log.addFirst(snapshot, text, found);
    return lowering.facts;
  }

  /** A later snapshot is only verified: slangc's own passes have been at work on it. */
  addLater(excerpt: Excerpt, configuration: Configuration): void {
    const snapshot = parseExcerpt(excerpt);
    const lowering = lower(snapshot, configuration, { passes: [] });
    const text = lowering.textDiagnostics().filter(({ severity }) => severity !== 'hint');
    this.log.addLater(snapshot, [...text, ...lowering.diagnostics]);
  }
}

/** The verifier's findings hold for every target, and are the only ones that name none. */
function withOtherTargets(
  snapshot: ParsedExcerpt,
  configuration: Configuration,
  otherTargets: readonly Target[],
  { diagnostics: own, malformed }: Lowering,
): Diagnostic[] {
  // The release says how this snapshot's text is to be read, whatever the target.
  const others = otherTargets.map((target) => ({ ...target, release: configuration.target.release }));
  const distinct = new Map([configuration.target, ...others].map((target) => [JSON.stringify(target), target]));
  if (distinct.size === 1) return own;
  const findings = [...distinct.values()].flatMap((target, at): Finding[] => {
    const found =
      at === 0
        ? own.slice(malformed.length)
        : lower(
            snapshot,
            { ...configuration, target },
            { verifies: false, gathersFacts: false, onlyDiagnoses: true },
          ).diagnostics.map(withoutProfileRemedy);
    return found.map((diagnostic) => ({ diagnostic, label: labelWithCapabilities(target) }));
  });
  // A field may be at fault for several interfaces, which the first note tells apart.
  const groups = groupBy(
    findings,
    ({ diagnostic: { span, code, related } }) => `${span.start} ${code} ${related?.[0]?.span.start}`,
  );
  return [...malformed, ...[...groups.values()].map(merged)];
}

/** The profile that a file names is no cure for another target. */
const withoutProfileRemedy = (diagnostic: Diagnostic): Diagnostic =>
  diagnostic.remedy?.kind === 'cover-target' ? { ...diagnostic, remedy: { kind: 'cover-target' } } : diagnostic;

interface Finding {
  readonly diagnostic: Diagnostic;
  /** Of the target that it was found for. */
  readonly label: string;
}

/** One diagnostic for what several targets found at one place. */
function merged(findings: readonly Finding[]): Diagnostic {
  const diagnostics = findings.map(({ diagnostic }) => diagnostic);
  const main = diagnostics.find(isError) ?? (diagnostics[0] as Diagnostic);
  const labels = new Set(findings.map(({ label }) => label));
  const otherMessages = new Set(diagnostics.map(({ message }) => message).filter((each) => each !== main.message));
  const sizes = diagnostics.flatMap(({ remedy }) => (remedy?.kind === 'raise-any-value-size' ? remedy.size : []));
  return {
    ...main,
    remedy: main.remedy?.kind === 'raise-any-value-size' ? { ...main.remedy, size: Math.max(...sizes) } : main.remedy,
    message: `${main.message} Affects ${listed([...labels])}.`,
    related: [...(main.related ?? []), ...[...otherMessages].map((message) => ({ span: main.span, message }))],
  };
}

/** What a pass is given besides the module: the options, shared analyses, and ways to report. */
import type { Analysis } from '../../analysis/analyses';
import { Implementations } from '../../analysis/implementations';
import { Reachability } from '../../analysis/reachability';
import { hasEntryPoint } from '../../analysis/roots';
import type { IdEvidence } from '../../analysis/table-ids';
import { TargetAnalyses } from '../../analysis/target-analyses';
import type { Diagnostic, Note, Severity, Span } from '../../base/diagnostic';
import { forEachWithin, type Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { Op } from '../../ir/opcodes';
import { enclosing, type Value } from '../../ir/value';
import { Layouts } from '../../layout/layouts';
import type { Target } from '../../target/target';
import { ExpansionBudget } from './expansion';

export const DISPATCH_STYLES = ['switch', 'cascade'] as const;
export type DispatchStyle = (typeof DISPATCH_STYLES)[number];

export interface LoweringOptions {
  readonly target: Target;
  readonly dispatch: DispatchStyle;
  /** The snapshot is one module as written, which has yet to be linked. */
  readonly unlinked: boolean;
  readonly idEvidence?: IdEvidence;
  /** Nobody will read the lowered code, so a pass may skip what cannot lead to a diagnostic. */
  readonly onlyDiagnoses?: boolean;
}

export type Finding = Omit<Diagnostic, 'span' | 'severity'>;

export const noteAt = (value: Value | undefined, message: string): Note[] =>
  value?.origin ? [{ span: value.origin, message }] : [];

export class PassContext {
  readonly diagnostics: Diagnostic[] = [];
  /** What the passes could not lower, and why. */
  readonly leftovers = new Map<Inst, string>();
  /** The `{value, hasValue}` structs that `Optional` types became. */
  readonly optionalStructs = new Set<Inst>();
  readonly hasEntryPoint: boolean;
  readonly expansion = new ExpansionBudget((inst, message) => this.fault(inst, { code: 'limit', message }));
  readonly analyses: TargetAnalyses;
  private readonly reported = new Map<string, number>();
  private readonly silenced = new Set<Span | undefined>();
  private faults: [Inst, Finding][] = [];

  constructor(
    private readonly module: Module,
    readonly options: LoweringOptions,
  ) {
    this.hasEntryPoint = hasEntryPoint(module);
    this.analyses = new TargetAnalyses(module, options.target, options.idEvidence ?? { unseen: [] });
  }

  analysis<Result extends object>(analysis: Analysis<Result, TargetAnalyses>): Result {
    return this.analyses.get(analysis);
  }

  /** Layouts of the module as it is now. Ask again after changing its types. */
  layouts(): Layouts {
    return new Layouts(this.options.target, this.analysis(Implementations));
  }

  report(at: Value, severity: Severity, finding: Finding): void {
    const span = at.origin ?? { start: 0, end: 0 };
    if (this.silenced.has(span)) return;
    // Each instance of a generic repeats its faults. Only the most severe is kept.
    const key = `${span.start} ${finding.message}`;
    const index = this.reported.get(key) ?? this.diagnostics.length;
    this.reported.set(key, index);
    if (this.diagnostics[index]?.severity !== 'error') this.diagnostics[index] = { ...finding, span, severity };
  }

  /** An error if the entry point reaches `inst`, and otherwise a warning. */
  fault(inst: Inst, finding: Finding): void {
    this.faults.push([inst, finding]);
  }

  /** A shader that slangc compiles must get no error, and slangc ignores what the entry point does not reach. */
  severityWhen(reached: boolean): Severity {
    return (this.hasEntryPoint ? reached : !this.options.unlinked) ? 'error' : 'warning';
  }

  settleFaults(): void {
    let origins: Set<Span | undefined> | undefined;
    for (const [inst, finding] of this.faults) {
      const { insts } = this.analysis(Reachability);
      // Code in a generic runs as its copies, which share its origin. So does a copy that was discarded.
      const asCopy = inst.removed || enclosing(inst, Op.generic) !== undefined;
      if (asCopy) origins ??= this.originsReached();
      this.report(inst, this.severityWhen(insts.has(inst) || (asCopy && !!origins?.has(inst.origin))), finding);
    }
    this.faults = [];
  }

  private originsReached(): Set<Span | undefined> {
    const origins = new Set<Span | undefined>();
    const { insts } = this.analysis(Reachability);
    forEachWithin(this.module.root, (inst) => insts.has(inst) && origins.add(inst.origin));
    return origins;
  }

  /** Nothing more is said about `global`, or about copies of it. */
  silence(global: Inst): void {
    forEachWithin(global, ({ origin }) => this.silenced.add(origin));
  }

  leave(inst: Inst, why: string): undefined {
    this.leftovers.set(inst, why);
    return undefined;
  }
}

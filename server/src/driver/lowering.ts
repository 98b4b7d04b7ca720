/** Lowers one snapshot, from its tree to its diagnostics and its text. */
import { memo } from '../base/collections';
import { isError, type Diagnostic, type Note } from '../base/diagnostic';
import type { Module } from '../ir/module';
import { namesAsWritten } from '../ir/text/names';
import { printModule, type Listing } from '../ir/text/printer';
import { isLoweredInterface } from '../ir/types';
import { hasExterns, MAY_BE_REPLACED } from '../layout/link-time';
import { PASS_NAMES, runPasses, SPECIALIZATION, type PassName } from '../passes/pipeline';
import type { DispatchStyle, LoweringOptions, PassContext } from '../passes/support/context';
import { describeLeftovers } from '../passes/support/leftovers';
import { isUnlinked } from '../syntax/snapshot-index';
import { isTooLarge, type Item } from '../syntax/snapshot-tree';
import type { Reference } from '../syntax/tree';
import type { Target } from '../target/target';
import { verify } from '../verify/verifier';
import { missingFromFragment } from './check/damage';
import { checkExcerpt } from './check/text-checks';
import { bodyOf, parseExcerpt, type Excerpt, type ParsedExcerpt } from './excerpt';
import { gatherFacts, type Facts, type Soundness } from './facts';
import { faultsOfOrigin, readSnapshot } from './read';
import { gatherIdEvidence } from './recorded-ids';

export const IS_PARTIAL =
  'This is only part of a snapshot. The whole may have more implementations, and other sizes and IDs.';
export const IS_DAMAGED =
  'This snapshot has a syntax error or an undefined name. Once that is mended, sizes, IDs and implementations may differ.';

/** Why `module` may lack tables. Without an interface, that changes nothing. */
export function doubtsOfTables(module: Module, facts: Facts | undefined): string[] {
  if (!facts || !module.globals.some(isLoweredInterface)) return [];
  return [facts.isPartial ? IS_PARTIAL : [], facts.isDamaged ? IS_DAMAGED : []].flat();
}

export interface Configuration {
  readonly target: Target;
  readonly dispatch: DispatchStyle;
}

export interface Lowering {
  readonly module: Module;
  /** From the verifier and the passes. */
  readonly diagnostics: Diagnostic[];
  /** Those that the verifier found, with which `diagnostics` starts. */
  readonly malformed: readonly Diagnostic[];
  /** Syntax errors, and faults of names. */
  textDiagnostics(): Diagnostic[];
  /** Present if they were asked for, and generics were specialized. */
  readonly facts: Facts | undefined;
  /** Its text was read without a fault, so no syntax tree is needed to explain one. */
  readonly isWhole: boolean;
  /** It is unlinked, and the passes took the defaults of its externs. */
  readonly mayBeReplaced: boolean;
  /** The snapshot is a fragment, or is cut off. */
  isPartial(): boolean;
  leftovers(): Note[];
  print(): Listing;
}

export interface LoweringPlan {
  readonly passes?: readonly PassName[];
  readonly verifies?: boolean;
  readonly gathersFacts?: boolean;
  /** Only the diagnostics and the facts will be used, so the code need not be finished. */
  readonly onlyDiagnoses?: boolean;
  readonly beforePasses?: (module: Module) => void;
  readonly afterPass?: (name: PassName, module: Module, context: PassContext) => void;
}

export const optionsFor = (snapshot: ParsedExcerpt, configuration: Configuration): LoweringOptions => ({
  target: configuration.target,
  dispatch: configuration.dispatch,
  unlinked: isUnlinked(snapshot),
});

export function lower(snapshot: ParsedExcerpt, configuration: Configuration, plan: LoweringPlan = {}): Lowering {
  const { passes = PASS_NAMES, verifies = true, gathersFacts = true, onlyDiagnoses } = plan;
  const { module, isClean } = readSnapshot(snapshot);
  const isWhole = isClean && !snapshot.unclosed && !isTooLarge(bodyOf(snapshot));
  const worthSaying = (found: Diagnostic[]): Diagnostic[] => (isWhole ? found : withoutFollowOns(snapshot, found));
  const malformed = verifies ? worthSaying(verify(module)) : [];
  const isPartial = (): boolean => !isWhole && lacksGlobals(snapshot);
  let ofText: Diagnostic[] | undefined;
  const textDiagnostics = (): Diagnostic[] => (ofText ??= isWhole ? [] : checkExcerpt(snapshot));
  const soundness = (): Soundness => ({
    isPartial: isPartial(),
    isDamaged: textDiagnostics().some(isDamage) || faultsOfOrigin(snapshot).some(isDamage),
  });
  let facts: Facts | undefined;
  const idEvidence = passes.length > 0 ? gatherIdEvidence(module, snapshot) : undefined;
  const mayBeReplaced = isUnlinked(snapshot) && hasExterns(module);
  plan.beforePasses?.(module);
  const context = runPasses(
    module,
    { ...optionsFor(snapshot, configuration), idEvidence, onlyDiagnoses },
    passes,
    (name, context, pass) => {
      if (gathersFacts && pass.specializes) facts ??= gatherFacts(module, context, soundness());
      plan.afterPass?.(name, module, context);
    },
  );
  return {
    module,
    diagnostics: [
      ...malformed,
      ...worthSaying(mayBeReplaced ? context.diagnostics.map(untilLinked) : context.diagnostics),
    ],
    malformed,
    textDiagnostics,
    facts,
    isWhole,
    mayBeReplaced,
    isPartial,
    leftovers: () => (passes.length === PASS_NAMES.length ? describeLeftovers(module, context) : []),
    print: () => printModule(module, passes.length === 0 ? namesAsWritten : undefined),
  };
}

/** Runs only the passes that the facts need. */
export const factsOf = (work: { snapshot: Excerpt; configuration: Configuration }): Facts | undefined =>
  lower(parseExcerpt(work.snapshot), work.configuration, { passes: SPECIALIZATION, verifies: false }).facts;

/** A fault of sizes may be gone once linking has replaced the defaults of externs. */
const untilLinked = (found: Diagnostic): Diagnostic =>
  ['E41202', 'E41019'].includes(found.code)
    ? { ...found, severity: 'warning', message: `${found.message} ${MAY_BE_REPLACED}` }
    : found;

const isDamage = (found: Diagnostic): boolean => isError(found) && ['syntax', 'undefined-name'].includes(found.code);

const lacksGlobals = ({ tree, label, unclosed }: ParsedExcerpt): boolean =>
  unclosed || missingFromFragment(tree, label) !== undefined;

/** Missing or broken text has had its message. Further errors in it, or in its users, would only be consequences. */
function withoutFollowOns(snapshot: ParsedExcerpt, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  if (diagnostics.length === 0) return [];
  const { tree } = snapshot;
  const isPartial = lacksGlobals(snapshot);
  const damaged = new Map<Item, boolean>();
  const leadsToDamage = (item: Item, name: Reference): boolean => {
    const definition = tree.resolve(item, name);
    return definition ? definition.item.errors.length > 0 : isPartial;
  };
  return diagnostics.filter(({ span, code }) => {
    const item = tree.itemBefore(span.start);
    if (code === 'internal' || !item) return true;
    if (isPartial && code === 'E50100') return false;
    return !memo(
      damaged,
      item,
      () => item.errors.length > 0 || item.bindings.free.some((name) => leadsToDamage(item, name)),
    );
  });
}

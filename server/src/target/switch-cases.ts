/** Which case of a target switch a target takes, and why each other one loses. */
import { listedUpTo } from '../base/text';
import { opcodeName } from '../ir/opcodes';
import { numberOf, type Value } from '../ir/value';
import { capabilityNumber, capabilityWithNumber, meaningOf, type Atoms, type Release } from './capabilities';
import { atomsProvidedBy, profilesOf, type Target } from './target';

export const DEFAULT_CASE = 'default';

export interface SwitchCase<V extends Value = Value> {
  /** Undefined for a name or number that the release does not have. */
  readonly capability: string | undefined;
  readonly label: V;
  readonly block: V;
}

export type Verdict =
  | { readonly kind: 'wins' | 'meaningless' | 'outranked' | 'ties' }
  | { readonly kind: 'too-new'; readonly missing: readonly string[] };

export function capabilityOf(label: Value, release: Release): string | undefined {
  const number = numberOf(label);
  // A capability that is written by name reads as an unknown opcode.
  const word = opcodeName(label.op);
  if (number === 0 || word === DEFAULT_CASE) return DEFAULT_CASE;
  if (number !== undefined) return capabilityWithNumber(number, release);
  return label.form === 'inline' && capabilityNumber(word, release) !== undefined ? word : undefined;
}

export function casesOf<V extends Value>({ operands }: { operands: readonly V[] }, release: Release): SwitchCase<V>[] {
  return operands.flatMap((label, at) => {
    const block = operands[at + 1];
    return at % 2 === 1 && block ? { capability: capabilityOf(label, release), label, block } : [];
  });
}

const missingFrom = (provided: Atoms, needed: Atoms): string[] => [...needed].filter((atom) => !provided.has(atom));

/** A verdict for each case, of which at most one wins. */
export function judgeCases(cases: readonly Pick<SwitchCase, 'capability'>[], target: Target): Verdict[] {
  const provided = atomsProvidedBy(target);
  let best: { at: number; atoms: number } | undefined;
  /** For each case that the target meets, how many atoms it needs. */
  const ranks = new Map<number, number>();
  const verdicts = cases.map(({ capability }, at): Verdict => {
    if (capability === DEFAULT_CASE) {
      best ??= { at, atoms: -1 };
      return { kind: 'outranked' };
    }
    const alternatives = capability ? meaningOf(capability, target.name) : [];
    const gaps = alternatives.map((needed) => missingFrom(provided, needed));
    const met = alternatives.filter((_, each) => gaps[each]?.length === 0);
    if (met.length === 0) {
      const [missing] = gaps.sort((a, b) => a.length - b.length);
      return missing ? { kind: 'too-new', missing } : { kind: 'meaningless' };
    }
    const atoms = Math.max(...met.map((needed) => needed.size));
    ranks.set(at, atoms);
    if (!best || atoms > best.atoms || atoms === provided.size) best = { at, atoms };
    return { kind: 'outranked' };
  });
  for (const [at, atoms] of ranks) if (atoms === best?.atoms) verdicts[at] = { kind: 'ties' };
  if (best) verdicts[best.at] = { kind: 'wins' };
  return verdicts;
}

export const lowestProfileFor = (capability: string, target: Target): string | undefined =>
  profilesOf(target.name).find((profile) => judgeCases([{ capability }], { ...target, profile })[0]?.kind === 'wins');

/** The atoms come with the most specific first, so a long list can lose its end. */
export const describeMissing = (missing: readonly string[]): string => listedUpTo(missing, 5);

export const winnerOf = <Case>(cases: readonly Case[], verdicts: readonly Verdict[]): Case | undefined =>
  cases[verdicts.findIndex(({ kind }) => kind === 'wins')];

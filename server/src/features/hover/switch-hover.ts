/** Which case of a target switch wins on each target and profile, and why the others lose. */
import { describe } from '../../ir/describe';
import type { Value } from '../../ir/value';
import { TARGET_NAMES, type TargetName } from '../../target/capabilities';
import {
  casesOf,
  DEFAULT_CASE,
  describeMissing,
  judgeCases,
  winnerOf,
  type SwitchCase,
  type Verdict,
} from '../../target/switch-cases';
import { labelWithCapabilities, profilesOf, type Target } from '../../target/target';
import type { HoverContext } from './context';
import { code, table, type Paragraphs } from './markdown';

const MAX_CASES = 32;

const nameOf = ({ capability, label }: SwitchCase): string => code(capability ?? describe(label));

export function switchParagraphs(inst: Value, { doc: { host }, model: { range } }: HoverContext): Paragraphs {
  const current = host.target(range);
  const cases = casesOf(inst, current.release);
  const verdicts = judgeCases(cases, current);
  const here = cases
    .slice(0, MAX_CASES)
    .map((each, at) => `- ${nameOf(each)} ${explain(each, verdicts[at], current.name)}`);
  const targets = TARGET_NAMES.map((name) => host.targetIfPicked(range, name));
  const rows = cases.length > MAX_CASES ? [] : targets.flatMap((target) => rowsFor(cases, target));
  const label = labelWithCapabilities(current);
  return [
    `On **${label}**, ${winnerText(cases, verdicts)}.`,
    rows.length > 0 && table(['Target', 'Profiles', 'Winner', 'Other cases for it'], rows),
    `Each case, on ${label}:`,
    here.join('\n'),
  ];
}

function winnerText(cases: readonly SwitchCase[], verdicts: readonly Verdict[]): string {
  const winner = winnerOf(cases, verdicts);
  if (winner) return `${nameOf(winner)} wins`;
  return verdicts.some(({ kind }) => kind === 'too-new')
    ? 'no case wins (E41011, if this code can be reached)'
    : 'no case wins';
}

function explain({ capability }: SwitchCase, verdict: Verdict | undefined, target: TargetName): string {
  if (verdict?.kind === 'wins') return capability === DEFAULT_CASE ? 'wins, since nothing else does' : 'wins';
  if (verdict?.kind === 'too-new') return `is too new: it needs ${code(describeMissing(verdict.missing))}`;
  if (verdict?.kind === 'ties') return 'is as specific as the winner, so their order decides';
  if (verdict?.kind === 'outranked') return capability === DEFAULT_CASE ? 'is not needed' : 'is less specific';
  return capability ? `means nothing on ${target}` : 'is not a capability of this release';
}

/** The winner, and the other cases that are meant for the target. */
function outcomeCells(cases: readonly SwitchCase[], target: Target): string[] {
  const verdicts = judgeCases(cases, target);
  const winner = winnerOf(cases, verdicts);
  const losers = cases.flatMap((each, at) => {
    const kind = verdicts[at]?.kind;
    if (kind === 'too-new') return `${nameOf(each)} too new`;
    if (kind === 'ties') return `${nameOf(each)} ties`;
    return kind === 'outranked' && each.capability !== DEFAULT_CASE ? `${nameOf(each)} less specific` : [];
  });
  const failure = losers.length > 0 ? '**E41011**' : '*none*';
  return [winner ? nameOf(winner) : failure, losers.join(', ')];
}

const familyOf = (profile = ''): string | undefined => profile.split('_')[0];

interface Outcome {
  readonly profile: string;
  readonly cells: string[];
}

/** A target also takes the profiles of others. They would crowd the table, so they are there only if they tell more. */
function outcomesOn(cases: readonly SwitchCase[], target: Target): Outcome[] {
  const outcomeOf = (profile: string | undefined): Outcome => ({
    profile: profile ?? 'default',
    cells: outcomeCells(cases, { ...target, profile }),
  });
  const offered = profilesOf(target.name);
  const own = offered.filter((profile) => familyOf(profile) === familyOf(offered[0]));
  const known = [undefined, ...own].map(outcomeOf);
  const others = [...new Set([...offered, target.profile])]
    .filter((profile) => profile && !own.includes(profile))
    .map(outcomeOf);
  const isNew = ({ cells }: Outcome): boolean => known.every((each) => each.cells.join() !== cells.join());
  return [...known, ...others.filter((each) => each.profile === target.profile || isNew(each))];
}

/** Neighbouring profiles share a row when their outcomes are the same. */
function rowsFor(cases: readonly SwitchCase[], target: Target): string[][] {
  const runs: { profiles: string[]; cells: string[] }[] = [];
  for (const { profile, cells } of outcomesOn(cases, target)) {
    const last = runs.at(-1);
    if (last?.cells.join() === cells.join() && familyOf(last.profiles[0]) === familyOf(profile))
      last.profiles.push(profile);
    else runs.push({ profiles: [profile], cells });
  }
  const merged = new Map<string, { ranges: string[]; cells: string[] }>();
  for (const { profiles, cells } of runs) {
    const row = merged.get(cells.join()) ?? { ranges: [], cells };
    row.ranges.push(profiles.length > 1 ? `${profiles[0]}–${profiles.at(-1)}` : profiles.join());
    merged.set(cells.join(), row);
  }
  return [...merged.values()].map(({ ranges, cells }) => [
    labelWithCapabilities({ ...target, profile: undefined }),
    merged.size === 1 ? 'all' : ranges.join(', '),
    ...cells,
  ]);
}

/** The passes in which one function or type appears, changes or vanishes, and those of what is made from it. */
import type { ChangeSize } from '../../diff/align';
import type { Relation } from '../../diff/derivations';
import type { Selector } from '../../diff/identity';
import type { Lineage, Version } from './lineage';

export interface Milestone extends ChangeSize {
  readonly event: 'appears' | 'changes' | 'vanishes';
  readonly index: number;
  readonly label: string | undefined;
  /** The snapshot to compare with. 0 is none. */
  readonly previous: number;
  /** Picks just this function out of the two snapshots. Its `name` is for people. */
  readonly selector: Selector;
  /** It is about something made from what is followed. */
  readonly isDerived: boolean;
  /** A syntax error may be all that happened to it. */
  readonly isInDoubt: boolean;
  /** How this pass made it, such as "specialization of max". */
  readonly note: string | undefined;
}

function firstVersionOf(version: Version): Version {
  let first = version;
  while (first.predecessor) first = first.predecessor;
  return first;
}

/** A linkage name picks its function, a source name all that have it, and a `%name` the first to have it. */
export function versionsNamed(lineage: Lineage, { name, linkage }: Selector): Version[] {
  const all = [...new Set(lineage)].flatMap((versions) => [...versions.values()]);
  const linked = all.filter((version) => version.linkage === (linkage ?? name));
  if (linked.length > 0) return linked;
  const named = all.filter(({ sourceName }) => sourceName === name);
  return named.length > 0 && !name.startsWith('%') ? named : all.filter(({ after }) => after === name).slice(0, 1);
}

const NOTES: Readonly<Record<Relation, (source: string) => string>> = {
  specialization: (source) => `specialization of ${source}`,
  derivative: (source) => `derivative of ${source}`,
  inlining: (source) => `inlines ${source}`,
};

/** In the order of the passes. `starts` may be versions from anywhere in the dump. */
export function milestonesOf(starts: readonly Version[]): Milestone[] {
  const own = new Set(starts.map(firstVersionOf));
  for (const version of own) for (const successor of version.successors) own.add(successor);

  const all = new Set(own);
  const notes = new Map<Version, Set<string>>();
  for (const source of all) {
    for (const successor of source.successors) all.add(successor);
    for (const { version, relation, isCertain } of source.derived) {
      const note = NOTES[relation](isCertain ? source.title : `some overload of ${source.sourceName}`);
      notes.set(version, (notes.get(version) ?? new Set<string>()).add(note));
      all.add(version);
    }
  }

  const isListed = (version: Version): boolean => version.added + version.removed > 0 || notes.has(version);
  const milestones = [...all].filter(isListed).map((version): Milestone => {
    const { index, label, previous, added, removed, before, isInDoubt } = version;
    return {
      event: eventOf(version),
      index,
      label,
      previous: before === undefined ? 0 : previous,
      added,
      removed,
      selector: selectorOf(version),
      isDerived: !own.has(version),
      isInDoubt,
      note: notes.has(version) ? [...(notes.get(version) ?? [])].join('; ') : undefined,
    };
  });
  return milestones.sort((a, b) => a.index - b.index);
}

function selectorOf({ title, linkage, before, after, signature, predecessor }: Version): Selector {
  const signatures = { before: predecessor?.signature ?? signature, after: signature };
  return { name: title, linkage: linkage ?? predecessor?.linkage, exact: { before, after }, signatures };
}

function eventOf({ before, after }: Version): Milestone['event'] {
  if (before === undefined) return 'appears';
  return after === undefined ? 'vanishes' : 'changes';
}

/** The history of every function and type in a dump: each version, linked to the one that it came from. */
import { append } from '../../base/collections';
import { detached } from '../../base/text';
import { isUnlinked } from '../../syntax/snapshot-index';
import type { Dump } from '../dump/dump';
import { sourcesOf } from '../dump/outline';
import {
  traceTransition,
  type Link,
  type NamedDerivation,
  type Transition,
  type TransitionRequest,
} from './transition';

/** A function or type in one snapshot, or its absence from the first snapshot that lacks it. */
export interface Version extends Link {
  readonly index: number;
  readonly label: string | undefined;
  /** The snapshot that `before` names it in, or 0. */
  readonly previous: number;
  readonly predecessor: Version | undefined;
  /** More than one where a module is linked into several programs. */
  readonly successors: Version[];
  readonly derived: (Pick<NamedDerivation, 'relation' | 'isCertain'> & { readonly version: Version })[];
}

/** For each snapshot in turn, its versions by `%name`. A snapshot whose text did not change shares the previous one's. */
export type Lineage = readonly ReadonlyMap<string | undefined, Version>[];

export interface LineageOptions {
  /** Lets the caller choose where the work is done. */
  readonly trace?: (request: TransitionRequest) => Transition | Promise<Transition>;
  /**
   * The lineage will be asked only for this name, and never for a given snapshot. A version that a pass leaves as it
   * was then stands for the next one too, so that memory follows the changes and not the length of the dump.
   */
  readonly onlyFor?: string;
  readonly onProgress?: (fraction: number) => void;
}

/** Holds two snapshots at a time. */
export async function traceLineage(dump: Dump, options: LineageOptions = {}): Promise<Lineage> {
  const { trace = traceTransition, onlyFor, onProgress } = options;
  const lineage: Map<string | undefined, Version>[] = [];
  const allSources = sourcesOf(dump);
  // A name that is cut from a snapshot would keep all of its text in memory.
  const strings = new Map<string, string>();
  function intern<T extends string | undefined>(text: T): T {
    if (text === undefined) return text;
    const known = strings.get(text) ?? detached(text);
    strings.set(known, known);
    return known as T;
  }

  /** The names, in the last snapshot, of versions that an earlier one holds already. */
  let carried: (string | undefined)[] = [];
  for (const snapshot of dump.snapshots) {
    const { index, label } = snapshot;
    onProgress?.((index - 1) / dump.snapshots.length);
    const last = lineage.at(-1);
    if (last && !snapshot.changed) {
      lineage.push(last);
      continue;
    }

    const after = (await dump.excerpt(index)).text;
    const sources = allSources[index - 1] ?? [];
    const candidates = new Map<string | undefined, Version[]>();
    const current = new Map<string | undefined, Version>();
    for (const previous of sources.length > 0 ? sources : [0]) {
      const source = previous > 0 ? await dump.excerpt(previous) : undefined;
      const { links, derivations } = await trace({ before: source?.text ?? '', after, label });
      const earlier = lineage[previous - 1];
      const mayCarry = onlyFor !== undefined && source !== undefined && !isUnlinked(source);
      const made = new Set<string | undefined>(derivations.map(({ to }) => to));
      for (const traced of links) {
        const link = withStrings(traced, intern);
        const predecessor = earlier?.get(link.before);
        if (mayCarry && predecessor && !made.has(link.after) && standsFor(predecessor, link, onlyFor)) {
          current.set(link.after, predecessor);
          continue;
        }
        const version = { ...link, index, label, previous, predecessor, successors: [], derived: [] };
        predecessor?.successors.push(version);
        if (link.after !== undefined) append(candidates, link.after, version);
      }
      // What linking brings in from other modules is not made from this one.
      if (source && isUnlinked(source)) continue;
      for (const { from, to, relation, isCertain } of derivations) {
        const version = candidates.get(to)?.[0];
        if (version) earlier?.get(from)?.derived.push({ relation, isCertain, version });
      }
    }
    // The next snapshot will be traced from the last whole one.
    if (!snapshot.unclosed) for (const name of carried) last?.delete(name);
    carried = [...current.keys()];
    for (const [name, versions] of candidates) current.set(name, mergeImports(versions));
    lineage.push(current);
  }
  return lineage;
}

/** A `%name` picks the first version to have it, so a version that comes by the `wanted` one must be its own. */
function standsFor(earlier: Version, link: Link, wanted: string): boolean {
  const isSame = link.after !== undefined && link.added + link.removed === 0;
  const hasSameNames = (['sourceName', 'title', 'linkage'] as const).every((key) => link[key] === earlier[key]);
  return isSame && hasSameNames && (link.after !== wanted || earlier.after === wanted);
}

type Intern = <T extends string | undefined>(text: T) => T;

const withStrings = (link: Link, intern: Intern): Link => ({
  ...link,
  before: intern(link.before),
  after: intern(link.after),
  sourceName: intern(link.sourceName),
  title: intern(link.title),
  signature: intern(link.signature),
  linkage: intern(link.linkage),
});

/** A linked function continues the module that defines it, and also each that only imports it. */
function mergeImports(versions: readonly Version[]): Version {
  const defined = versions.find(({ wasDefined }) => wasDefined);
  const chosen = defined ?? versions.find(({ predecessor }) => predecessor) ?? (versions[0] as Version);
  for (const version of versions) {
    const siblings = version.predecessor?.successors;
    siblings?.splice(siblings.indexOf(version), 1, chosen);
  }
  return chosen;
}

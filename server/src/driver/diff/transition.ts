/** What became of each function and type from one snapshot to the next, as plain data. */
import { groupBy } from '../../base/collections';
import { sizeOfChange, type ChangeSize, type GlobalPair } from '../../diff/align';
import { findDerivations, type Relation } from '../../diff/derivations';
import { haveDifferentNames, isDeclaration, linkageOfGlobal, signatureOf, type NamePair } from '../../diff/identity';
import { displayName } from '../../ir/describe';
import type { Inst } from '../../ir/inst';
import { innermostResult } from '../../ir/value';
import { alignmentOf, hasSyntaxError, type Sides } from './changes';

/** One function or type. It lacks `before` if it is new, and `after` if it is gone. */
export interface Link extends NamePair, ChangeSize {
  readonly sourceName: string;
  /** The source name, with the type if others share that name. */
  readonly title: string;
  readonly signature: string;
  readonly linkage: string | undefined;
  /** It had a body before, and so was no mere declaration of an import. */
  readonly wasDefined: boolean;
  /** One of the two snapshots has a syntax error, which can hide any global. */
  readonly isInDoubt: boolean;
}

/** The global named `to` in the later snapshot was made from the one named `from` in the earlier. */
export interface NamedDerivation {
  readonly from: string;
  readonly to: string;
  readonly relation: Relation;
  readonly isCertain: boolean;
}

export interface Transition {
  readonly links: readonly Link[];
  readonly derivations: readonly NamedDerivation[];
}

export interface TransitionRequest extends Sides {
  /** The label of the later snapshot. */
  readonly label: string | undefined;
}

/** A diff may pair two different declarations to keep itself short. Here they are two. */
function separate(pair: GlobalPair): GlobalPair[] {
  const { before, after } = pair;
  if (!before || !after) return [pair];
  const linkages = new Set([before, after].flatMap((global) => linkageOfGlobal(global) ?? []));
  const isSame = linkages.size < 2 && !haveDifferentNames(before, after);
  if (isSame && isDeclaration(before) === isDeclaration(after)) return [pair];
  return [
    { before, after: undefined },
    { before: undefined, after },
  ];
}

const latest = ({ before, after }: GlobalPair): Inst => (after ?? before) as Inst;

export function traceTransition(request: TransitionRequest): Transition {
  const alignment = alignmentOf(request);
  const pairs = alignment.pairs.flatMap(separate).filter((pair) => isDeclaration(latest(pair)));
  const namesakes = groupBy(pairs.map(latest), displayName);
  const isInDoubt = hasSyntaxError(alignment, 'before') || hasSyntaxError(alignment, 'after');
  const links = pairs.map((pair): Link => {
    const global = latest(pair);
    const sourceName = displayName(global);
    const signature = signatureOf(global);
    const isShared = (namesakes.get(sourceName)?.length ?? 0) > 1;
    return {
      before: pair.before?.name,
      after: pair.after?.name,
      sourceName,
      title: isShared ? `${sourceName} : ${signature}` : sourceName,
      signature,
      linkage: linkageOfGlobal(global),
      wasDefined: pair.before !== undefined && innermostResult(pair.before).children.length > 0,
      isInDoubt,
      ...sizeOfChange([alignment.sectionOf(pair)]),
    };
  });
  const derivations = findDerivations(pairs, request.label ?? '').map((derivation) => ({
    ...derivation,
    from: derivation.from.name ?? '',
    to: derivation.to.name ?? '',
  }));
  return { links, derivations };
}

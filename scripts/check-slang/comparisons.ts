/** What a checkout of Slang has that our tables lack or contradict. */
import { infoNamed, OPCODES, type OpcodeKind } from '../../server/src/ir/opcodes';
import { capabilityNames, capabilityNumber, RELEASES, type Release } from '../../server/src/target/capabilities';
import { PROFILE_NAMES } from '../../server/src/target/profiles';
import type { SlangOpcode } from './sources';

export interface Comparison {
  readonly heading: string;
  readonly differences: readonly string[];
  /** What needs no change, such as a name that only another release has. */
  readonly notes: readonly string[];
}

const KIND_OF_GROUP: Readonly<Record<string, OpcodeKind>> = {
  Type: 'type',
  Decoration: 'decoration',
  TerminatorInst: 'terminator',
};

/** Slang lists these as instructions, but a dump prints them inside types. */
const PRINTED_AS_TYPES = new Set(['specialize', 'void_constant']);

export function compareOpcodes(theirs: readonly SlangOpcode[]): Comparison {
  // One name may be both a decoration and an instruction.
  const kinds = new Map<string, OpcodeKind[]>();
  for (const { name, groups } of theirs) {
    const kind = PRINTED_AS_TYPES.has(name) ? 'type' : (KIND_OF_GROUP[groups[0] ?? ''] ?? 'instruction');
    kinds.set(name, [...(kinds.get(name) ?? []), kind]);
  }
  const differences = [...kinds].flatMap(([name, wanted]) => {
    const ours = infoNamed(name);
    if (!ours) return `add the ${wanted[0]} ${name}`;
    return wanted.includes(ours.kind) ? [] : `${name} is among its ${wanted[0]}s, but among our ${ours.kind}s`;
  });
  const absent = OPCODES.filter(
    ({ name, olderSpellings }) => ![name, ...olderSpellings].some((each) => kinds.has(each)),
  );
  return { heading: `${kinds.size} opcodes`, differences, notes: onlyOurs(absent.map(({ name }) => name)) };
}

/** Compares with the release whose numbers are nearest. */
export function compareCapabilities(theirs: readonly string[]): Comparison {
  const comparisons = RELEASES.map((release) => compareWithRelease(theirs, release));
  return comparisons.reduce((best, each) => (each.differences.length < best.differences.length ? each : best));
}

function compareWithRelease(theirs: readonly string[], release: Release): Comparison {
  const renumbered = theirs.flatMap((name, index) => {
    const ours = capabilityNumber(name, release);
    if (ours === index + 1) return [];
    return ours === undefined ? `add ${name}, number ${index + 1}` : `${name} is number ${index + 1}, not ${ours}`;
  });
  const removed = capabilityNames(release).filter((name) => !theirs.includes(name));
  return {
    heading: `${theirs.length} capabilities, against those of ${release}`,
    differences: [...renumbered, ...removed.map((name) => `${name} is gone`)],
    notes: [],
  };
}

export const compareProfiles = (theirs: readonly string[]): Comparison => ({
  heading: `${theirs.length} profiles`,
  differences: theirs.filter((name) => !PROFILE_NAMES.includes(name)).map((name) => `add ${name}`),
  notes: onlyOurs(PROFILE_NAMES.filter((name) => !theirs.includes(name))),
});

const onlyOurs = (names: readonly string[]): string[] =>
  names.length > 0 ? [`not in this checkout, and kept: ${names.join(' ')}`] : [];

/**
 * Slang's capabilities. A row of `capabilities.json` holds a name's number in 2026.16 and in 2025.23,
 * then what it needs on each target: `targets:alternative|alternative`, where `a+b` is both atoms and
 * all that their own rows imply.
 */
import rows from './capabilities.json';

export const TARGET_NAMES = ['hlsl', 'glsl', 'spirv', 'metal', 'wgsl', 'cuda', 'cpp', 'c'] as const;
export type TargetName = (typeof TARGET_NAMES)[number];

export const RELEASES = ['2026.16', '2025.23'] as const;
export type Release = (typeof RELEASES)[number];

export type Atoms = ReadonlySet<string>;

const TABLE = new Map(Object.entries(rows as Record<string, readonly (number | string | null)[]>));

export const capabilityNumber = (name: string, release: Release): number | undefined =>
  (TABLE.get(name)?.[RELEASES.indexOf(release)] as number | null | undefined) ?? undefined;

export const capabilityNames = (release: Release): string[] =>
  [...TABLE.keys()].filter((name) => capabilityNumber(name, release) !== undefined);

const namesByNumber = new Map<Release, Map<number | undefined, string>>();

export function capabilityWithNumber(number: number, release: Release): string | undefined {
  let names = namesByNumber.get(release);
  names ??= new Map(capabilityNames(release).map((name) => [capabilityNumber(name, release), name]));
  namesByNumber.set(release, names);
  return names.get(number);
}

function alternativesText(name: string, target: TargetName): string[] {
  const clauses = String(TABLE.get(name)?.[2] ?? '').split(' ');
  const clause = clauses.map((text) => text.split(':')).find(([targets]) => targets?.split(',').includes(target));
  return clause?.[1]?.split('|') ?? [];
}

/** The atoms of `a+b`, with everything that they imply. */
export function expandAtoms(text: string, target: TargetName): Atoms {
  const atoms = new Set(text.split('+').filter(Boolean));
  for (const atom of atoms) {
    const [implied = ''] = alternativesText(atom, target);
    for (const each of implied.split('+')) if (each) atoms.add(each);
  }
  return atoms;
}

const meanings = new Map<string, Atoms[]>();

/** The sets of atoms of which a target needs any one. None: the name means nothing there. */
export function meaningOf(name: string, target: TargetName): readonly Atoms[] {
  if (!TABLE.has(name)) return [];
  const key = `${target} ${name}`;
  const meaning = meanings.get(key) ?? alternativesText(name, target).map((text) => expandAtoms(text, target));
  meanings.set(key, meaning);
  return meaning;
}

/** What to lower for, and how a command, a file's directive, the dump itself and the settings combine to choose it. */
import { abbreviate, didYouMean, listed, nearest, oneLine } from '../base/text';
import {
  capabilityNames,
  capabilityNumber,
  meaningOf,
  RELEASES,
  TARGET_NAMES,
  type Atoms,
  type Release,
  type TargetName,
} from './capabilities';
import { atomsOfProfile, DEFAULT_PROFILE, isUsualProfile, PROFILE_NAMES, profilesOf } from './profiles';
import type { Provenance } from './provenance';

export { DEFAULT_PROFILE, profilesOf };

/** As a capability or a layout, it says that slangc was given none. */
export const DEFAULT = 'default';

export const BUFFER_LAYOUTS = ['scalar', 'c', 'dx'] as const;
export const MATRIX_LAYOUTS = ['row', 'column'] as const;

export interface Target {
  readonly name: TargetName;
  readonly profile: string | undefined;
  readonly capabilities: readonly string[];
  readonly release: Release;
  /** slangc's `-fvk-use-scalar-layout` and its kin. */
  readonly bufferLayout?: (typeof BUFFER_LAYOUTS)[number];
  readonly matrixLayout?: (typeof MATRIX_LAYOUTS)[number];
  /** Nobody gave `matrixLayout`: the dump shows it. */
  readonly isMatrixLayoutDetected?: true;
}

/** What one source asks for, not yet checked. */
export interface TargetChoice {
  readonly target?: string;
  /** `default` overrules a profile from a weaker source. As for slangc, `+name` adds a capability. */
  readonly profile?: string;
  readonly capabilities?: readonly string[];
  readonly slang?: string;
  readonly bufferLayout?: string;
  readonly matrixLayout?: string;
  /** Set when the source is the dump itself. */
  readonly provenance?: Provenance;
}

export const DIRECTIVE_KEYS = ['target', 'profile', 'capability', 'slang', 'buffer-layout', 'matrix-layout'] as const;
export type DirectiveKey = (typeof DIRECTIVE_KEYS)[number];

export interface UnknownName {
  readonly key: DirectiveKey;
  readonly value: string;
  readonly message: string;
  readonly candidates: readonly string[];
}

export type Source = 'given' | 'detected' | 'assumed';

export interface Contradiction {
  readonly key: 'target' | 'slang' | 'matrix-layout';
  readonly value: string;
  readonly message: string;
}

/** What a text may hold for one target alone, so that it no longer shows the layouts of the others. */
export interface SettledFor {
  /** Which of the uniforms slangc has gathered into a buffer, if the text has one. */
  readonly uniforms?: TargetName;
  /** The inferred sizes of any-values. */
  readonly sizes?: TargetName;
  /** Legalization takes resources out of structs, and changes the shapes of other types. */
  readonly types?: TargetName;
  /** Our own passes size any-values, and fold each `sizeOf`, on which any length in a type may depend. */
  readonly lowering?: TargetName;
}

export interface ChosenTarget {
  readonly target: Target;
  readonly targetSource: Source;
  readonly slangSource: Source;
  /** Nobody named a target, and the dump does not show its own. */
  readonly assumed: boolean;
  /** The target that slangc compiled the dump for, if it shows that, whichever was chosen. */
  readonly compiledFor: TargetName | undefined;
  readonly settledFor: SettledFor;
  /** slangc has written its inferred any-value sizes into the snapshot. */
  readonly hasInferredSizes: boolean;
  /** What was chosen to be `default`, and not just left unsaid. */
  readonly defaults: readonly DirectiveKey[];
  readonly contradictions: readonly Contradiction[];
  readonly unknown: readonly UnknownName[];
}

export const targetLabel = ({ name, profile }: Pick<Target, 'name' | 'profile'>): string =>
  profile ? `${name} ${profile}` : name;

export const labelWithCapabilities = (target: Target): string =>
  [targetLabel(target), ...target.capabilities].join(' + ');

/** Only spirv and glsl heed this option. */
export const bufferLayoutLabel = ({ name, bufferLayout }: Target): string | undefined =>
  bufferLayout && (name === 'spirv' || name === 'glsl') ? `buffer layout ${bufferLayout}` : undefined;

/** With the layout options that are set, since they change what a run reads from a buffer. */
export function labelWithLayouts(target: Target): string {
  const options = [target.matrixLayout && `${target.matrixLayout}-major matrices`, bufferLayoutLabel(target)];
  return [labelWithCapabilities(target), ...options].filter(Boolean).join(', ');
}

/** A profile or a capability is always given, wherever the target comes from. */
export function labelWithSource({ target, targetSource }: Pick<ChosenTarget, 'target' | 'targetSource'>): string {
  const options = [target.profile ?? [], target.capabilities].flat();
  return options.length > 0 && targetSource !== 'given'
    ? `${target.name} (${targetSource}) ${options.join(' + ')} (given)`
    : `${labelWithCapabilities(target)} (${targetSource})`;
}

export const describeChoice = (chosen: ChosenTarget): string =>
  `${labelWithSource(chosen)}, Slang ${chosen.target.release} (${chosen.slangSource})`;

export function atomsProvidedBy({ name, profile, capabilities }: Target): Atoms {
  const added = capabilities.flatMap((capability) => [...(meaningOf(capability, name)[0] ?? [])]);
  return new Set([...atomsOfProfile(profile, name), ...added]);
}

/** Where a resource is an ordinary value, which an any-value can hold. */
export const canPackResources = ({ name }: Target): boolean => name === 'cpp' || name === 'cuda' || name === 'metal';

export function unknownCapability(name: string, release: Release, alsoValid: readonly string[] = []): UnknownName {
  const unknown = unknownName('capability', name, [...alsoValid, ...capabilityNames(release)]);
  const isOfOtherRelease = RELEASES.some((other) => capabilityNumber(name, other) !== undefined);
  return isOfOtherRelease ? { ...unknown, message: `Slang ${release} has no capability '${name}'.` } : unknown;
}

function unknownName(key: DirectiveKey, value: string, valid: readonly string[], scope = ''): UnknownName {
  const shown = oneLine(abbreviate(value, 60));
  const candidates = nearest(shown, valid, key === 'capability' ? Infinity : 2);
  const all = valid.length > 0 ? ` Use ${listed(valid, 'or')}.` : ' It has none.';
  const noun = key === 'slang' ? 'Slang release' : key.replace('-', ' ');
  return { key, value, candidates, message: `Unknown ${noun} '${shown}'${scope}.${didYouMean(candidates) || all}` };
}

export function choiceOfProvenance(provenance: Provenance): TargetChoice {
  const targets = provenance.targets?.value;
  const shown = provenance.matrixLayout?.value;
  const matrixLayout = shown === 'column' ? DEFAULT : shown;
  return {
    target: targets?.length === 1 ? targets[0] : undefined,
    slang: provenance.release?.value,
    matrixLayout,
    provenance,
  };
}

/** `choices` run from the strongest to the weakest. An unknown name is reported and passed over. */
export function chooseTarget(...choices: readonly TargetChoice[]): ChosenTarget {
  const unknown: UnknownName[] = [];
  const defaults: DirectiveKey[] = [];
  function strongest<T extends string>(
    key: DirectiveKey,
    field: 'target' | 'slang' | 'bufferLayout' | 'matrixLayout',
    valid: readonly T[],
  ): { value?: T; source: Source; rank: number } {
    for (const [rank, { [field]: wanted, provenance }] of choices.entries()) {
      if (!wanted) continue;
      if (wanted === DEFAULT && field.endsWith('Layout')) {
        defaults.push(key);
        return { source: 'given', rank };
      }
      const value = valid.find((each) => each === wanted);
      if (value) return { value, source: provenance ? 'detected' : 'given', rank };
      unknown.push(unknownName(key, wanted, valid));
    }
    return { source: 'assumed', rank: choices.length };
  }

  const dump = choices.find(({ provenance }) => provenance);
  const named = strongest('target', 'target', TARGET_NAMES);
  const slang = strongest('slang', 'slang', RELEASES);
  const name = named.value ?? dump?.provenance?.targets?.value[0] ?? 'hlsl';
  const release = slang.value ?? RELEASES[0];
  // A profile that was chosen along with some other target says nothing about this one.
  const relevant = choices.filter(({ target, profile }, rank) =>
    target ? target === name : rank < named.rank || !profile || isUsualProfile(profileParts(profile).profile, name),
  );
  const { profile, capabilities } = chooseProfile(relevant, name, release, { unknown, defaults });
  const bufferLayout = strongest('buffer-layout', 'bufferLayout', BUFFER_LAYOUTS).value;
  const { value: matrixLayout, source } = strongest('matrix-layout', 'matrixLayout', MATRIX_LAYOUTS);
  const detected = matrixLayout && source === 'detected' && { isMatrixLayoutDetected: true as const };
  const layouts = { ...(bufferLayout && { bufferLayout }), ...(matrixLayout && { matrixLayout }), ...detected };
  const target = { name, profile, capabilities, release, ...layouts };
  const { targets, hasInferredSizes = false, isLegalized } = dump?.provenance ?? {};
  const likeliest = targets?.value.includes(name) === false ? targets.value[0] : name;
  return {
    target,
    targetSource: named.source,
    slangSource: slang.source,
    assumed: named.source === 'assumed',
    compiledFor: TARGET_NAMES.find((each) => each === dump?.target),
    settledFor: {
      uniforms: likeliest,
      ...(hasInferredSizes && { sizes: likeliest }),
      ...(isLegalized && { types: likeliest }),
    },
    hasInferredSizes,
    defaults,
    contradictions: contradictionsOf(target, dump?.provenance ?? {}),
    unknown,
  };
}

export function profileParts(text: string): { profile: string; added: string[] } {
  const [profile = '', ...added] = text.split('+');
  return { profile, added };
}

function chooseProfile(
  choices: readonly TargetChoice[],
  name: TargetName,
  release: Release,
  { unknown, defaults }: { unknown: UnknownName[]; defaults: DirectiveKey[] },
): Pick<Target, 'profile' | 'capabilities'> {
  let chosen = profileParts(DEFAULT_PROFILE);
  for (const { profile: text } of choices) {
    if (!text) continue;
    const parts = profileParts(text);
    if (parts.profile === DEFAULT_PROFILE || PROFILE_NAMES.includes(parts.profile)) {
      chosen = parts;
      if (parts.profile === DEFAULT_PROFILE) defaults.push('profile');
      break;
    }
    unknown.push(unknownName('profile', parts.profile, profilesOf(name), ` for ${name}`));
  }
  const capabilities: string[] = [];
  const wanted = choices.find((choice) => choice.capabilities?.length)?.capabilities ?? [];
  for (const capability of [...chosen.added, ...wanted.flatMap((each) => each.split('+'))]) {
    if (capability === DEFAULT) continue;
    if (capabilityNumber(capability, release) === undefined) unknown.push(unknownCapability(capability, release));
    else capabilities.push(capability);
  }
  if (capabilities.length === 0 && wanted.includes(DEFAULT)) defaults.push('capability');
  return { profile: chosen.profile === DEFAULT_PROFILE ? undefined : chosen.profile, capabilities };
}

function contradictionsOf({ name, release, matrixLayout = 'column' }: Target, shown: Provenance): Contradiction[] {
  const found: Contradiction[] = [];
  // slangc runs much the same passes for C as for C++.
  if (shown.targets && !shown.targets.value.some((each) => each === name || (each === 'cpp' && name === 'c'))) {
    const { value, evidence } = shown.targets;
    const message = `The target is set to ${name}, but slangc compiled this for ${listed(value, 'or')}, as ${evidence} shows.`;
    found.push({ key: 'target', value: name, message });
  }
  if (shown.release && shown.release.value !== release) {
    const { value, evidence } = shown.release;
    const message = `The release is set to ${release}, but this is from Slang ${value}, as ${evidence} shows.`;
    found.push({ key: 'slang', value: release, message });
  }
  if (shown.matrixLayout && shown.matrixLayout.value !== matrixLayout) {
    const { value, evidence } = shown.matrixLayout;
    const message = `The matrix layout is set to ${matrixLayout}, but slangc had ${value}, as ${evidence} shows.`;
    found.push({ key: 'matrix-layout', value: matrixLayout, message });
  }
  return found;
}

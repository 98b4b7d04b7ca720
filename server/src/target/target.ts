/** What to lower for, and how a command, a file's directive and the settings combine to choose it. */
import type { Diagnostic } from '../base/diagnostic';
import type { Directive } from '../syntax/directive';
import { abbreviate, didYouMean, listed, nearest, oneLine } from '../base/text';
import {
  capabilityNames,
  capabilityNumber,
  expandAtoms,
  meaningOf,
  RELEASES,
  TARGET_NAMES,
  type Atoms,
  type Release,
  type TargetName,
} from './capabilities';
import profiles from './profiles.json';

export interface Target {
  readonly name: TargetName;
  readonly profile: string | undefined;
  readonly capabilities: readonly string[];
  readonly release: Release;
}

/** One source's say in the target, not yet checked. */
export interface TargetChoice {
  readonly target?: string;
  /** `default` overrules a profile from a weaker source. */
  readonly profile?: string;
  readonly capabilities?: readonly string[];
  readonly slang?: string;
}

export interface UnknownName {
  readonly key: 'target' | 'profile' | 'capability' | 'slang';
  readonly value: string;
  readonly message: string;
  readonly candidates: readonly string[];
}

export interface ChosenTarget {
  readonly target: Target;
  /** Nobody named a target, and a dump does not record its own. */
  readonly assumed: boolean;
  readonly unknown: readonly UnknownName[];
}

export const DEFAULT_PROFILE = 'default';
export const DIRECTIVE_KEYS = ['target', 'profile', 'capability', 'slang'] as const;

const PROFILES: Readonly<Record<TargetName, Readonly<Record<string, string>>>> = profiles;

/** Oldest first within a family. */
export const profilesOf = (target: TargetName): string[] =>
  Object.keys(PROFILES[target]).filter((profile) => profile !== DEFAULT_PROFILE);

export const targetLabel = ({ name, profile }: Pick<Target, 'name' | 'profile'>): string =>
  profile ? `${name} ${profile}` : name;

export function atomsProvidedBy({ name, profile = DEFAULT_PROFILE, capabilities }: Target): Atoms {
  const added = capabilities.flatMap((capability) => [...(meaningOf(capability, name)[0] ?? [])]);
  return new Set([...expandAtoms(PROFILES[name][profile] ?? '', name), ...added]);
}

/** Where a resource is an ordinary value, which an any-value can hold. */
export const canPackResources = ({ name }: Target): boolean => name === 'cpp' || name === 'cuda' || name === 'metal';

export function unknownCapability(name: string, release: Release): UnknownName {
  const unknown = unknownName('capability', name, capabilityNames(release));
  const isNewer = capabilityNumber(name, RELEASES[0]) !== undefined;
  return isNewer ? { ...unknown, message: `Slang ${release} has no capability '${name}'.` } : unknown;
}

function unknownName(key: UnknownName['key'], value: string, valid: readonly string[], scope = ''): UnknownName {
  const shown = oneLine(abbreviate(value, 60));
  const candidates = nearest(shown, valid, key === 'capability' ? Infinity : 2);
  const all = valid.length > 0 ? ` Use ${listed(valid, 'or')}.` : ' It has none.';
  const noun = key === 'slang' ? 'Slang release' : key;
  return { key, value, candidates, message: `Unknown ${noun} '${shown}'${scope}.${didYouMean(candidates) || all}` };
}

/** `choices` run from the strongest to the weakest. An unknown name is reported and passed over. */
export function chooseTarget(...choices: readonly TargetChoice[]): ChosenTarget {
  const unknown: UnknownName[] = [];
  function first<T extends string>(
    key: 'target' | 'profile' | 'slang',
    from: readonly TargetChoice[],
    valid: readonly T[],
    scope?: string,
  ): T | undefined {
    for (const { [key]: value } of from) {
      if (!value) continue;
      if (key === 'profile' && value === DEFAULT_PROFILE) return undefined;
      if (valid.includes(value as T)) return value as T;
      unknown.push(unknownName(key, value, valid, scope));
    }
    return undefined;
  }

  const named = first('target', choices, TARGET_NAMES);
  const name = named ?? 'hlsl';
  const release = first('slang', choices, RELEASES) ?? RELEASES[0];
  // A profile that was chosen along with some other target says nothing about this one.
  const deciding = choices.findIndex(({ target }) => target === name);
  const relevant = choices.filter(({ target, profile }, at) =>
    target ? target === name : deciding < 0 || at < deciding || !profile || profilesOf(name).includes(profile),
  );
  const profile = first('profile', relevant, profilesOf(name), ` for ${name}`);
  const wanted = relevant.find((choice) => choice.capabilities?.length)?.capabilities ?? [];
  const capabilities = wanted.filter((capability) => capabilityNumber(capability, release) !== undefined);
  for (const each of wanted) if (!capabilities.includes(each)) unknown.push(unknownCapability(each, release));
  return { target: { name, profile, capabilities, release }, assumed: !named, unknown };
}

export function choiceOfDirective(directive: Directive | undefined): TargetChoice {
  const valuesOf = (wanted: string): string[] =>
    directive?.entries.filter(({ key, value }) => key === wanted && value).map(({ value }) => value) ?? [];
  const [target, profile, slang] = ['target', 'profile', 'slang'].map((key) => valuesOf(key).at(-1));
  return { target, profile, slang, capabilities: valuesOf('capability') };
}

export function directiveFor({ name, profile, capabilities, release }: Target): string {
  const words = [
    `target=${name}`,
    profile && `profile=${profile}`,
    ...capabilities.map((each) => `capability=${each}`),
  ];
  return `// slir: ${[...words, `slang=${release}`].filter(Boolean).join(' ')}`;
}

export function checkDirective(directive: Directive | undefined, { unknown }: ChosenTarget): Diagnostic[] {
  const fault = { severity: 'error', code: 'directive' } as const;
  return (directive?.entries ?? []).flatMap(({ key, value, keySpan, valueSpan }): Diagnostic[] => {
    if (!DIRECTIVE_KEYS.some((known) => known === key)) {
      const message = `Unknown key '${oneLine(abbreviate(key, 60))}'. Use ${listed(DIRECTIVE_KEYS, 'or')}.`;
      return [
        { ...fault, span: keySpan, message, remedy: { kind: 'replace', candidates: nearest(key, DIRECTIVE_KEYS, 2) } },
      ];
    }
    if (!value) return [{ ...fault, span: keySpan, message: `Expected a value, as in '${key}=…'.` }];
    const name = unknown.find((each) => each.key === key && each.value === value);
    return name
      ? [{ ...fault, span: valueSpan, message: name.message, remedy: { kind: 'replace', candidates: name.candidates } }]
      : [];
  });
}

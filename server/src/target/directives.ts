/** A file's `// slir:` directive as a choice of target: how it is read, written and checked. */
import type { Diagnostic } from '../base/diagnostic';
import { abbreviate, listed, nearest, oneLine } from '../base/text';
import type { Directive } from '../syntax/directive';
import { RELEASES } from './capabilities';
import {
  DEFAULT,
  DIRECTIVE_KEYS,
  type ChosenTarget,
  type DirectiveKey,
  type Target,
  type TargetChoice,
} from './target';

export function choiceOfDirective(directive: Directive | undefined): TargetChoice {
  const valuesOf = (wanted: DirectiveKey): string[] =>
    directive?.entries.filter(({ key, value }) => key === wanted && value).map(({ value }) => value) ?? [];
  return {
    target: valuesOf('target').at(-1),
    profile: valuesOf('profile').at(-1),
    slang: valuesOf('slang').at(-1),
    capabilities: valuesOf('capability'),
    bufferLayout: valuesOf('buffer-layout').at(-1),
    matrixLayout: valuesOf('matrix-layout').at(-1),
  };
}

export function directiveFor({ name, profile, capabilities, release, bufferLayout, matrixLayout }: Target): string {
  const words = [
    `target=${name}`,
    profile && `profile=${profile}`,
    ...capabilities.map((each) => `capability=${each}`),
    `slang=${release}`,
    bufferLayout && `buffer-layout=${bufferLayout}`,
    matrixLayout && `matrix-layout=${matrixLayout}`,
  ];
  return `// slir: ${words.filter(Boolean).join(' ')}`;
}

/** What makes a part of a dump read as the whole did, or nothing. Only a plain comment names an assumed target. */
export function directiveKeeping({ target, assumed, defaults }: ChosenTarget): string {
  // Left unsaid, a default would give way to the reader's settings.
  const directive = [directiveFor(target), ...defaults.map((key) => `${key}=${DEFAULT}`)].join(' ');
  if (!assumed) return `${directive}\n`;
  const rest = directive.replace(` target=${target.name}`, '');
  // The part may lack the passes that the guess came from.
  const guess =
    target.name === 'hlsl' ? '' : `// The dump that this is from does not show its target. It may be ${target.name}.\n`;
  return (rest === `// slir: slang=${RELEASES[0]}` ? '' : `${rest}\n`) + guess;
}

export function checkDirective(directive: Directive | undefined, { unknown }: ChosenTarget): Diagnostic[] {
  const fault = { severity: 'error', code: 'directive' } as const;
  return (directive?.entries ?? []).flatMap(({ key, value, keySpan, valueSpan }): Diagnostic[] => {
    if (!DIRECTIVE_KEYS.some((known) => known === key)) {
      const message = `Unknown key '${oneLine(abbreviate(key, 60))}'. Use ${listed(DIRECTIVE_KEYS, 'or')}.`;
      const candidates = nearest(key, DIRECTIVE_KEYS, 2);
      return [{ ...fault, span: keySpan, message, remedy: { kind: 'replace', candidates } }];
    }
    if (!value) return [{ ...fault, span: keySpan, message: `Expected a value, as in '${key}=…'.` }];
    const parts = value.split('+');
    const name = unknown.find((each) => parts.includes(each.value) && (each.key === key || parts.length > 1));
    if (!name) return [];
    const start = valueSpan.start + `+${value}+`.indexOf(`+${name.value}+`);
    const span = { start, end: start + name.value.length };
    return [{ ...fault, span, message: name.message, remedy: { kind: 'replace', candidates: name.candidates } }];
  });
}

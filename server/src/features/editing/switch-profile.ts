/** The quick fix that names a newer profile in the file's directive. The capabilities in force stay so. */
import { readDirective, type Directive } from '../../syntax/directive';
import { choiceOfDirective } from '../../target/directives';
import { profileParts } from '../../target/target';
import type { DocumentModel } from '../model/document-model';
import { insertion, type Fix } from './fixes';

const capabilityWords = (capabilities: readonly string[]): string =>
  capabilities.map((each) => ` capability=${each}`).join('');

export function switchProfile(doc: DocumentModel, target: string, profile: string): Fix {
  const directive = readDirective(doc.source.text);
  const inForce = doc.host.target();
  // A later program of a dump may be for another target.
  const capabilities = inForce.name === target ? inForce.capabilities : [];
  const hasOtherTargets = doc.source.snapshots.some((each) => (doc.host.compiledFor?.(each) ?? target) !== target);
  return {
    title: hasOtherTargets
      ? `Switch all programs to ${target} with the profile ${profile}`
      : `Switch to the profile ${profile}`,
    // A target that the user picked for the file would override the directive.
    command: 'slir.clearTarget',
    edits: directive
      ? rewrite(doc.source.text, directive, { target, profile, capabilities })
      : [insertion(0, `// slir: target=${target} profile=${profile}${capabilityWords(capabilities)}\n`)],
  };
}

function rewrite(
  text: string,
  directive: Directive,
  { target, profile, capabilities }: { target: string; profile: string; capabilities: readonly string[] },
): Fix['edits'] {
  // The directive's own capabilities go with the target that they were chosen for.
  const old = choiceOfDirective(directive);
  const isForOtherTarget = (old.target ?? target) !== target;
  const kept = isForOtherTarget ? {} : old;
  const { added } = profileParts(kept.profile ?? '');
  const named = [...added, ...(kept.capabilities ?? []).flatMap((each) => each.split('+'))];

  const replacements = Object.entries({ target, profile: [profile, ...added].join('+') }).map(([key, value]) => {
    const entry = directive.entries.findLast((each) => each.key === key);
    return entry
      ? { span: { start: entry.keySpan.start, end: entry.valueSpan.end }, text: `${key}=${value}` }
      : insertion(directive.span.end, ` ${key}=${value}`);
  });
  const removals = directive.entries
    .filter(({ key }) => isForOtherTarget && key === 'capability')
    .map(({ keySpan: { start }, valueSpan: { end } }) => ({
      span: { start: text[start - 1] === ' ' ? start - 1 : start, end },
      text: '',
    }));
  const unnamed = capabilities.filter((each) => !named.includes(each));
  return [
    ...replacements,
    ...removals,
    ...unnamed.map((each) => insertion(directive.span.end, capabilityWords([each]))),
  ];
}

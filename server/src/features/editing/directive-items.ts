/** Completion in the `// slir:` directive. */
import { CompletionItemKind, type CompletionItem } from 'vscode-languageserver';
import { capabilityNames, RELEASES, TARGET_NAMES } from '../../target/capabilities';
import { DIRECTIVE_KEYS, BUFFER_LAYOUTS, MATRIX_LAYOUTS, profilesOf, type Target } from '../../target/target';

/** `before` is the directive up to the word that is being typed. */
export function directiveItems(target: Target, before: string): CompletionItem[] {
  const key = DIRECTIVE_KEYS.find((each) => before.split(/\s/).at(-1)?.startsWith(`${each}=`));
  if (!key) return DIRECTIVE_KEYS.map((each) => ({ label: `${each}=`, kind: CompletionItemKind.Property }));
  // A target that the user has picked overrules the directive only until that is edited.
  const named = TARGET_NAMES.find((name) => before.split(/\s/).includes(`target=${name}`));
  const values = {
    target: TARGET_NAMES,
    profile: profilesOf(named ?? target.name),
    capability: capabilityNames(target.release),
    slang: RELEASES,
    'buffer-layout': BUFFER_LAYOUTS,
    'matrix-layout': MATRIX_LAYOUTS,
  };
  return values[key].map((label) => ({ label, kind: CompletionItemKind.EnumMember }));
}

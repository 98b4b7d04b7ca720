/** A snapshot at the point where layouts are asked for: generics are specialized, and no type is lowered yet. */
import { Implementations } from '../../analysis/implementations';
import type { Module } from '../../ir/module';
import { Op } from '../../ir/opcodes';
import type { Layouts } from '../../layout/layouts';
import { MAY_BE_REPLACED } from '../../layout/link-time';
import type { Compilation } from '../../layout/parameters/placement';
import { SPECIALIZATION } from '../../passes/pipeline';
import type { PassContext } from '../../passes/support/context';
import { IS_PROVISIONAL, isUnlinked } from '../../syntax/snapshot-index';
import type { TargetName } from '../../target/capabilities';
import type { SettledFor } from '../../target/target';
import type { ParsedExcerpt } from '../excerpt';
import type { Facts } from '../facts';
import { IS_DAMAGED, lower, type Configuration } from '../lowering';

export interface LayoutOptions extends Configuration {
  /** The target that slangc compiled the dump for, if the dump shows it. Recorded bindings hold only there. */
  readonly compiledFor?: TargetName;
  readonly settledFor?: SettledFor;
  /** For a text that has lost its snapshot's label, as a preview has. */
  readonly isUnlinked?: boolean;
  readonly isReordered?: boolean;
  /** The text was lowered from a module with externs. */
  readonly hidesExterns?: boolean;
  readonly hasInferredSizes?: boolean;
}

export interface Specialized {
  readonly module: Module;
  readonly facts: Facts;
  readonly implementations: Implementations;
  readonly layouts: Layouts;
  readonly compilation: Compilation;
  readonly hasInferredSizes: boolean;
  /** The snapshot is a fragment, is cut off, or has a syntax error. */
  readonly isPartial: boolean;
  /** Sentences that qualify every number. */
  readonly doubts: readonly string[];
}

const IS_FRAGMENT = 'This looks like a fragment, so a parameter may be missing, and an inferred size too small.';

/** Says so if the text may hide a parameter. An error in a function may hide that it is an entry point. */
export function doubtFromText({ tree, unclosed }: Pick<ParsedExcerpt, 'tree' | 'unclosed'>): string | undefined {
  if (unclosed) return 'The snapshot is cut off, so a parameter may be missing.';
  const isDamaged = tree.items.some(({ isBroken }) => isBroken);
  return isDamaged ? 'There are syntax errors, so a parameter may be missing.' : undefined;
}

export function specialize(snapshot: ParsedExcerpt, options: LayoutOptions): Specialized {
  let context: PassContext | undefined;
  let hasInterfaces = false;
  const { module, facts, isWhole, mayBeReplaced } = lower(snapshot, options, {
    passes: SPECIALIZATION,
    verifies: false,
    beforePasses: (read) => (hasInterfaces = read.withOpcode(Op.interface).length > 0),
    afterPass: (_name, _module, current) => (context = current),
  });
  if (!context || !facts) throw new Error('generics were not specialized');
  const { compiledFor, settledFor, isReordered } = options;
  const compilation = { compiledFor, settledFor, isReordered, isUnlinked: options.isUnlinked ?? isUnlinked(snapshot) };
  const missing = isWhole
    ? []
    : [doubtFromText(snapshot) ?? [], facts.isPartial && !snapshot.unclosed ? IS_FRAGMENT : []].flat();
  const ofInterfaces = [facts.isDamaged ? IS_DAMAGED : [], compilation.isUnlinked ? IS_PROVISIONAL : []].flat();
  return {
    module,
    facts,
    implementations: context.analysis(Implementations),
    layouts: context.layouts(),
    compilation,
    hasInferredSizes: options.hasInferredSizes === true,
    isPartial: missing.length > 0,
    doubts: [
      missing,
      hasInterfaces ? ofInterfaces : [],
      mayBeReplaced || options.hidesExterns ? MAY_BE_REPLACED : [],
    ].flat(),
  };
}

/** Makes the instances of generics, names them, and holds their number within the limits. */
import { LIMITS } from '../../../base/limits';
import { grouped } from '../../../base/text';
import type { Builder } from '../../../ir/builder';
import { displayName, identifier, instanceLabel } from '../../../ir/describe';
import type { Inst } from '../../../ir/inst';
import { Op } from '../../../ir/opcodes';
import { instantiate } from '../../../ir/transform/clone';
import { paramsOf, resultOfGeneric, type Value } from '../../../ir/value';

export class Instances {
  /** How many specializations led to the code being visited. */
  depth = 0;
  /** Why the last one was refused, until the caller has reported it. */
  refusal: string | undefined;
  /** The generics that were refused because the whole module had passed a limit. */
  readonly refusedGenerics = new Set<Value>();
  private count = 0;
  private instructions = 0;

  constructor(private readonly onAdded: (inst: Inst, depth: number) => void) {}

  /** Copies what `generic` yields, or what `pick` takes out of that, into the builder's parent. */
  make(
    builder: Builder,
    generic: Inst,
    args: readonly Inst[],
    pick?: (result: Inst) => Inst | undefined,
  ): Inst | undefined {
    const result = generic.op === Op.generic ? resultOfGeneric(generic) : undefined;
    const wanted = result && pick ? pick(result) : result;
    if (!wanted || paramsOf(generic.children[0]).length !== args.length) return undefined;
    const limit = this.limitPassed(args);
    if (limit) {
      if (this.isExhausted) this.refusedGenerics.add(generic);
      this.refusal = `Specializing ${displayName(generic)} would pass the limit of ${limit}. Does it recurse without end?`;
      return undefined;
    }

    const firstId = builder.module.size;
    const { value, added } = instantiate(builder, generic, args, wanted);
    this.count++;
    this.instructions += builder.module.size - firstId;
    const member = { generic, args, label: undefined };
    for (const inst of added) inst.instance = member;
    if (!pick && added.includes(value)) {
      const label = instanceLabel(generic, args);
      value.instance = { generic, args, label };
      value.name = identifier(label);
    }
    for (const inst of added) this.onAdded(inst, this.depth + 1);
    return value;
  }

  private get isExhausted(): boolean {
    return this.count >= LIMITS.specializations || this.instructions >= LIMITS.specializedInstructions;
  }

  private limitPassed(args: readonly Inst[]): string | undefined {
    if (this.depth >= LIMITS.specializationDepth) return `${LIMITS.specializationDepth} nested specializations`;
    if (this.count >= LIMITS.specializations) return `${grouped(LIMITS.specializations)} specializations`;
    if (this.instructions >= LIMITS.specializedInstructions)
      return `${grouped(LIMITS.specializedInstructions)} copied instructions`;
    return args.some(isOversized)
      ? `${grouped(LIMITS.typeNodes)} nodes, or ${LIMITS.nesting / 2} levels, in a type`
      : undefined;
  }
}

/** Half the nesting limit is left for the types that a generic builds around its arguments. */
export const isOversized = ({ termInfo }: Inst): boolean =>
  termInfo.weight > LIMITS.typeNodes || termInfo.height > LIMITS.nesting / 2;

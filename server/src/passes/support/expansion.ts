/**
 * Taking an aggregate apart makes code for each of its elements, and a short text can name a huge aggregate.
 * Passes count what they will expand before they start, so that too much is refused at once.
 */
import { memo } from '../../base/collections';
import { LIMITS } from '../../base/limits';
import { grouped } from '../../base/text';
import { typeOf } from '../../ir/builder';
import type { Inst } from '../../ir/inst';
import type { Module } from '../../ir/module';
import { is, match, Op, operandsOf, slotOf } from '../../ir/opcodes';
import { findAll } from '../../ir/transform/rewrite';
import { bare } from '../../ir/types';
import { numberOf } from '../../ir/value';
import { WORD, type Layout } from '../../layout/layout';
import type { Layouts } from '../../layout/layouts';

/** The same for a pack, an unpack and a `reinterpret`. */
const CONVERTED = slotOf(Op.packAnyValue, 'value');

export class ExpansionBudget {
  private spent = 0;
  private isExceeded = false;

  constructor(private readonly refuse: (inst: Inst, message: string) => void) {}

  /** Takes the size of each expansion that is still to come. If they would pass the limit, none is allowed. */
  expect(expansions: readonly number[]): void {
    const allowed = expansions.filter((elements) => elements <= LIMITS.expandedElements);
    const total = allowed.reduce((sum, elements) => sum + elements, this.spent);
    this.isExceeded ||= total > LIMITS.expandedElementsInModule;
  }

  /** Whether `inst` may become code for so many elements. If not, that is reported. */
  allows(inst: Inst, elements: number): boolean {
    const { expandedElements: each, expandedElementsInModule: all } = LIMITS;
    if (elements > each) {
      this.refuse(inst, `Lowering this would take ${grouped(elements)} elements apart. The limit is ${grouped(each)}.`);
      return false;
    }
    this.spent += elements;
    this.isExceeded ||= this.spent > all;
    if (this.isExceeded)
      this.refuse(inst, `Lowering this module would take over ${grouped(all)} elements apart, which is the limit.`);
    return !this.isExceeded;
  }
}

export const elementsToRepack = (from: Layout, to: Layout): number => Math.max(from.elements, to.elements);

export const isSingle = ({ kind }: Layout): boolean => kind === 'scalar' || kind === 'pointer';

/** The words of an `AnyValueType`. Undefined unless its size is a constant. */
export function wordsOfAnyValue(type: Inst): number | undefined {
  const size = numberOf(match(type, Op.AnyValueType)?.size);
  return size !== undefined && size >= 0 ? Math.ceil(size / WORD) : undefined;
}

/** The size of the expansion that each bit cast needs. */
export function bitCastsIn(module: Module, layouts: Layouts): number[] {
  return findAll(module, Op.bitCast).flatMap((cast) => {
    const fromType = is(cast, Op.bitCast) ? bare(typeOf(module, operandsOf(cast).value)) : undefined;
    if (fromType === bare(cast.type)) return [];
    const from = layouts.of(fromType);
    const to = layouts.of(cast.type);
    if (from.kind === 'unknown' || to.kind === 'unknown' || from.size !== to.size) return [];
    return isSingle(from) && isSingle(to) ? [] : elementsToRepack(from, to);
  });
}

/** The same for the struct of each size of any-value. */
export const anyValuesIn = (module: Module): number[] => [
  ...new Set(module.withOpcode(Op.AnyValueType).flatMap((type) => wordsOfAnyValue(type) ?? [])),
];

/** The same for the functions that pack and unpack, and for the bit casts that come after them. */
export function repackingsIn(module: Module, layouts: Layouts, counts: (inst: Inst) => boolean = () => true): number[] {
  const sizes: number[] = [];
  // One function serves all conversions between a pair of types.
  const pairs = new Map<Layout, Set<Layout>>();
  for (const inst of findAll(module, Op.packAnyValue, Op.unpackAnyValue, Op.reinterpret).filter(counts)) {
    const from = layouts.of(inst.operand(CONVERTED).type);
    const to = layouts.of(inst.type);
    if (from.kind === 'unknown' || to.kind === 'unknown' || from === to) continue;
    const targets = memo(pairs, from, () => new Set<Layout>());
    if (!targets.has(to)) sizes.push(elementsToRepack(from, to));
    targets.add(to);
  }
  return sizes.concat(bitCastsIn(module, layouts));
}

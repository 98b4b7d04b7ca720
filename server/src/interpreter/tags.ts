/**
 * The numbers of tags. slangc gives each table and type one number for all sets. It does not print them,
 * but the functions that it makes to turn IDs into tags and back spell some out, before `lowerTagInsts` does the rest.
 */
import { memo } from '../base/collections';
import { describe } from '../ir/describe';
import { is, match, Op, operandsOf } from '../ir/opcodes';
import { bare, declaredIdOf } from '../ir/types';
import { blocksOf, nameHintOf, numberOf, type Value } from '../ir/value';
import { stop, type Scalar } from './datum';
import { fromBits, UINT } from './scalars';
import { digestOfName, mix } from './trace';

/** Clear of slangc's own numbers, which count from 1. */
const FIRST_FREE_TAG = 2 ** 30;

/** slangc has not numbered it yet, so its number is the interpreter's own. */
export const isUnnumbered = (tag: Scalar): boolean => tag.bits >= BigInt(FIRST_FREE_TAG);

export class Tags {
  private known: Map<Value, number> | undefined;
  private readonly dealt = new Set<number>();

  constructor(private readonly globals: readonly Value[]) {}

  of(element: Value): Scalar {
    const known = (this.known ??= spelledOutTags(this.globals));
    return fromBits(UINT, BigInt(memo(known, element, () => this.freeTagFor(element))));
  }

  /** Undefined if no element of the set has this tag, as when it was never initialized. */
  elementWith(tag: number, set: readonly Value[]): Value | undefined {
    return set.find((element) => Number(this.of(element).bits) === tag);
  }

  /** It goes by the element's name, so that the runs of two snapshots can be compared. */
  private freeTagFor(element: Value): number {
    let tag = FIRST_FREE_TAG + (digestOfName(element) % FIRST_FREE_TAG);
    while (this.dealt.has(tag)) tag = FIRST_FREE_TAG + (mix(tag, this.dealt.size) % FIRST_FREE_TAG);
    this.dealt.add(tag);
    return tag;
  }
}

/** The elements of the set that a tag's type names. */
export function setOfTag(type: Value | undefined): readonly Value[] {
  const set = match(bare(type), Op.SetTagType)?.set;
  return set?.operands ?? stop(`${describe(type)} is not the type of a tag`);
}

const isTagType = (type: Value | undefined): boolean => is(bare(type), Op.SetTagType);

function spelledOutTags(globals: readonly Value[]): Map<Value, number> {
  const tags = new Map<Value, number>();
  const insts = globals
    .flatMap((global) => (is(global, Op.func) ? global.children : []))
    .flatMap(({ children }) => children);
  for (const inst of insts) {
    if (!is(inst, Op.call)) continue;
    const { callee, arguments: args } = operandsOf(inst);
    const [only] = args;
    const givesTag = isTagType(inst.type);
    if (!callee || args.length !== 1 || givesTag === isTagType(only?.type)) continue;
    for (const [from, to] of integerMapping(callee)) {
      const id = givesTag ? from : to;
      const table = setOfTag(givesTag ? inst.type : only?.type).find((element) => declaredIdOf(element) === id);
      if (table && !tags.has(table)) tags.set(table, givesTag ? to : from);
    }
  }
  return tags;
}

/** The cases of a nameless function that only switches on its parameter and returns constants. */
function integerMapping(func: Value): [from: number, to: number][] {
  const choice = nameHintOf(func) ? undefined : match(blocksOf(func)[0]?.children.at(-1), Op.switch);
  return (choice?.case ?? []).flatMap((label, at): [number, number][] => {
    const from = numberOf(label);
    const to = numberOf(match(choice?.target[at]?.children[0], Op.return_val)?.value);
    return from === undefined || to === undefined ? [] : [[from >>> 0, to >>> 0]];
  });
}

/** Copies the part of a generic's body that one value needs, with arguments for its parameters. */
import { groupBy } from '../../base/collections';
import type { Builder } from '../builder';
import { convertArguments } from '../evaluate/constants';
import { forEachMention, forEachLeaf, forEachWithin, type Inst } from '../inst';
import { is, Op, operandsOf } from '../opcodes';
import { paramsOf } from '../value';

export interface Instantiation {
  readonly value: Inst;
  /** The instructions added to the builder's parent. */
  readonly added: readonly Inst[];
}

/** Instances must not share a linkage name, or a linker would merge them. */
const isCopied = (decoration: Inst): boolean => decoration.op !== Op.export;

export function instantiate(builder: Builder, generic: Inst, args: readonly Inst[], wanted: Inst): Instantiation {
  const { module } = builder;
  const body = generic.children[0] as Inst;
  const converted = convertArguments(module, generic, args);
  const copies = new Map(paramsOf(body).map((param, at) => [param, converted[at] ?? param]));
  const pairs: [original: Inst, copy: Inst][] = [];
  const mapped = (value: Inst): Inst => module.substitute(value, (part) => copies.get(part));

  const copy = (original: Inst): Inst => {
    const inst = module.create(original.op, original.form, original.origin);
    inst.name = original.name;
    inst.hasBraces = original.hasBraces;
    copies.set(original, inst);
    pairs.push([original, inst]);
    if (original.decorations.length > 0) inst.setDecorations(original.decorations.filter(isCopied).map(copy));
    if (original.children.length > 0) inst.setChildren(original.children.map(copy));
    return inst;
  };

  const needed = neededBy(wanted, body);
  const added = body.children.filter((inst) => needed.has(inst)).map((inst) => builder.into.append(copy(inst)));
  for (const [original, inst] of pairs) {
    inst.rate = original.rate;
    inst.setType(original.op === Op.generic ? module.intern(Op.Generic) : original.type && mapped(original.type));
    inst.setOperands(original.operands.map(mapped));
  }
  return { value: mapped(wanted), added };
}

/** What `wanted` uses of `body`. The type of a nested generic is left out: it only repeats that one's signature. */
function neededBy(wanted: Inst, body: Inst): Set<Inst> {
  const needed = new Set<Inst>();
  const need = (leaf: Inst): void => {
    if (leaf.parent === body && leaf.form !== 'param') needed.add(leaf);
  };
  forEachLeaf(wanted, need);
  // Nothing uses an annotation, but a derivative finds those of its callees through them.
  const annotations = groupBy(
    body.children.filter((inst) => is(inst, Op.Annotation)),
    (annotation) => operandsOf(annotation).subject,
  );
  for (const inst of needed) {
    forEachWithin(inst, (part) => {
      if (part.op !== Op.generic) forEachMention(part, need);
      if (is(part, Op.call)) annotations.get(operandsOf(part).callee)?.forEach(need);
    });
  }
  return needed;
}

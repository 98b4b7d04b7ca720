/**
 * The sizes of local interface values in Slang 2026.16. Such a value is a tagged union of only the types that can
 * reach it, whatever size its interface declares.
 */
import { memo } from '../base/collections';
import { LIMITS } from '../base/limits';
import { describe } from '../ir/describe';
import type { Inst } from '../ir/inst';
import { is, Op, operandsOf } from '../ir/opcodes';
import { bare, concreteTypeOf, elementTypeOf, fieldsOf, isLoweredInterface, pointeeOf } from '../ir/types';
import { numberOf } from '../ir/value';
import { roundUp, unknown, WORD, type Unknown } from '../layout/layout';
import { Layouts, TOO_DEEP } from '../layout/layouts';
import { partsOf } from '../layout/parts';
import { Implementations } from './implementations';
import { Reachability } from './reachability';
import type { TargetAnalyses } from './target-analyses';
import { TypeFlow } from './type-flow';
import { interfaceUnder, isLocalPointer } from './type-flow/carriers';
import type { Possibilities } from './type-flow/possibilities';

interface Extent {
  readonly kind: 'local';
  readonly size: number;
  readonly alignment: number;
}

export interface LocalForm extends Extent {
  /** A value that only one type can reach is just that type, with no tag. */
  readonly tagSize: number;
  readonly types: readonly { readonly label: string; readonly size: number }[];
  /** It is an `Optional` that may be empty. */
  readonly mayBeNone: boolean;
}

export class LocalForms {
  /** Of an interface value, or of each one that a variable, an array or an `Optional` holds. */
  readonly ofValue = new Map<Inst, LocalForm | Unknown>();
  /** The largest value that the shader makes itself. */
  readonly ofInterface = new Map<Inst, LocalForm | Unknown>();
  private readonly flow: TypeFlow;
  private readonly layouts: Layouts;
  private readonly forms = new Map<Possibilities, LocalForm | Unknown | undefined>();
  /** Of the types whose extent is the same wherever they are held. */
  private readonly extents = new Map<Inst, Extent | Unknown>();
  private depth = 0;

  constructor(analyses: TargetAnalyses) {
    const flow = (this.flow = analyses.get(TypeFlow));
    this.layouts = new Layouts(analyses.target, analyses.get(Implementations));
    const isAnalysed = new Set<Inst>();
    flow.forEach((value, possibilities) => {
      const iface = interfaceUnder(value.type);
      if (!iface || (pointeeOf(value.type) && !isLocalPointer(value))) return;
      isAnalysed.add(value);
      const form = flow.refusal ? unknown(flow.refusal) : this.formOf(possibilities);
      if (!form) return;
      keepLargest(this.ofValue, value, form);
      if (possibilities.isMade || possibilities.doubt) keepLargest(this.ofInterface, iface, form);
    });

    if (!flow.hasOpaqueCalls && !flow.refusal) return;
    const missed = unknown(flow.refusal ?? 'it is made in code that is reached through a call which slangc generates');
    const { insts } = analyses.get(Reachability);
    for (const made of analyses.module.withOpcode(Op.makeExistential, Op.createExistentialObject)) {
      const iface = insts.has(made) && !isAnalysed.has(made) ? interfaceUnder(made.type) : undefined;
      if (!iface) continue;
      this.ofValue.set(made, missed);
      this.ofInterface.set(iface, missed);
    }
  }

  /** Undefined if no value reaches it. */
  private formOf(possibilities: Possibilities): LocalForm | Unknown | undefined {
    const { tables, mayBeNone, doubt } = possibilities;
    if (doubt) return unknown(doubt);
    if (tables.length === 0) return undefined;
    return memo(this.forms, possibilities, () => {
      const types: (Extent & { label: string })[] = [];
      for (const type of new Set(tables.map((table) => concreteTypeOf(table)))) {
        const extent = this.extentOf(type, undefined);
        if (extent.kind === 'unknown') return extent;
        types.push({ ...extent, label: describe(type) });
      }
      const tagSize = tables.length > 1 || mayBeNone ? WORD : 0;
      const [only] = types;
      const largest = types.reduce((most, { size }) => Math.max(most, size), 0);
      const payload = only && types.length === 1 ? only : { size: roundUp(largest, WORD), alignment: WORD };
      return {
        kind: 'local',
        size: roundUp(tagSize, payload.alignment) + payload.size,
        alignment: Math.max(tagSize, payload.alignment),
        tagSize,
        types: types.map(({ label, size }) => ({ label, size })),
        mayBeNone,
      };
    });
  }

  /** Natural layout, but with each interface value in its local form. `held` is what those of a field may be. */
  private extentOf(written: Inst, held: Possibilities | undefined): Extent | Unknown {
    const type = bare(written);
    const known = this.extents.get(type);
    if (known) return known;
    if (!partsOf(type, this.layouts.evaluator).some((part) => isLoweredInterface(part.type))) {
      const layout = this.layouts.of(type);
      if (layout.kind === 'unknown') return layout;
      return memo(this.extents, type, () => ({ kind: 'local', size: layout.size, alignment: layout.alignment }));
    }
    if (type.op === Op.struct) return memo(this.extents, type, () => this.extentOfStruct(type));
    const value = is(type, Op.Optional) ? bare(operandsOf(type).value) : type;
    if (held && isLoweredInterface(value))
      return this.formOf(held) ?? unknown(`it holds a value of ${describe(value)} that nothing writes`);
    const count = is(type, Op.Array) ? numberOf(operandsOf(type).count) : undefined;
    if (!count) return unknown(`it holds interface values in ${describe(type)}`);
    const element = this.extentOf(elementTypeOf(type), held);
    if (element.kind === 'unknown') return element;
    const { size, alignment } = element;
    return { kind: 'local', size: roundUp(size, alignment) * (count - 1) + size, alignment };
  }

  private extentOfStruct(struct: Inst): Extent | Unknown {
    if (this.depth >= LIMITS.nesting) return TOO_DEEP;
    this.extents.set(struct, unknown(`${describe(struct)} may hold itself`));
    this.depth++;
    const members = fieldsOf(struct).map((field) => this.extentOf(operandsOf(field).type, this.flow.ofField(field)));
    this.depth--;
    let size = 0;
    let alignment = 1;
    for (const member of members) {
      if (member.kind === 'unknown') return member;
      size = roundUp(size, member.alignment) + member.size;
      alignment = Math.max(alignment, member.alignment);
    }
    return { kind: 'local', size, alignment };
  }
}

/** An unknown size may be the largest, so it wins. */
export function keepLargest<Key>(forms: Map<Key, LocalForm | Unknown>, key: Key, form: LocalForm | Unknown): void {
  const other = forms.get(key);
  if (other?.kind === 'unknown') return;
  if (!other || form.kind === 'unknown' || isLarger(form, other)) forms.set(key, form);
}

const isLarger = (a: LocalForm, b: LocalForm): boolean =>
  a.size > b.size || (a.size === b.size && a.types.length > b.types.length);

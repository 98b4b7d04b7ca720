/** Evaluates what is known at compile time, and replaces each instruction that folds by its value. */
import { memo } from '../../../base/collections';
import { LIMITS } from '../../../base/limits';
import { Builder } from '../../../ir/builder';
import { canonicalText, foldConstant, isFoldable } from '../../../ir/evaluate/constants';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { is, Op, operandsOf, opSet, type WithOp } from '../../../ir/opcodes';
import { isClosed } from '../../../ir/transform/retype';
import { entryFor } from '../../../ir/types';
import { baseOf, innermostResult } from '../../../ir/value';
import { unknown, type Unknown } from '../../../layout/layout';
import { Layouts } from '../../../layout/layouts';
import type { Target } from '../../../target/target';
import { isOversized, type Instances } from './instances';
import { isRunTimeTable, GlobalForms } from './run-time-types';
import { foldTypeQuery } from './type-queries';

export class Folding {
  /** Where code may be added for the local instruction being evaluated. */
  site: Builder | undefined;
  /** What each value evaluates to, by its id. */
  private readonly known: (Inst | undefined)[];
  /** By its canonical form, each `specialize` as it was first spelled. */
  private readonly spellings = new Map<Inst, Inst>();
  private readonly canonicalForms = new Map<Inst, Inst>();
  private readonly globalForms: GlobalForms;
  private readonly layouts: Layouts;
  private depth = 0;

  constructor(
    private readonly module: Module,
    target: Target,
    private readonly instances: Instances,
    private readonly onOpenLookup: (lookup: WithOp<Inst, 'lookupWitness'>) => void,
  ) {
    this.known = new Array<Inst | undefined>(module.size).fill(undefined);
    this.globalForms = new GlobalForms(module);
    const notYet = (): Unknown => unknown('which tables are live is not known yet');
    this.layouts = new Layouts(target, { ofInterface: notYet, ofAssociated: notYet });
  }

  evaluate(value: Inst): Inst {
    let result = this.known[value.id];
    if (result) return result;
    if (
      !value.termInfo.hasLeaves ||
      value.op === Op.generic ||
      value.form === 'block' ||
      this.depth > 2 * LIMITS.nesting
    )
      return value;
    this.known[value.id] = value;
    this.depth++;
    result = value.form === 'inline' ? this.evaluateInline(value) : this.evaluateNamed(value);
    this.depth--;
    this.known[value.id] = result;
    return result;
  }

  /** Applies a `specialize` inside a function, where its arguments may be local values. */
  instantiateLocally(builder: Builder, value: Inst, pick?: (result: Inst) => Inst | undefined): Inst | undefined {
    if (!is(value, Op.specialize)) return undefined;
    const { generic: callee, arguments: args } = operandsOf(value);
    const generic = callee.op === Op.specialize ? this.instantiateLocally(builder, callee) : callee;
    const result = generic && this.instances.make(builder, generic, args, pick);
    if (generic && generic !== callee && generic.parent === builder.into && generic.uses.length === 0) generic.remove();
    return result;
  }

  /** Whether a global can have this type: once evaluated, it mentions no local, such as a run-time table. */
  canBeGlobal(type: Inst): boolean {
    const { site } = this;
    this.site = undefined;
    const closed = isClosed(this.asType(type));
    this.site = site;
    return closed;
  }

  private asType(value: Inst): Inst {
    return this.globalForms.ofType(this.evaluate(value));
  }

  private evaluateInline(value: Inst): Inst {
    if (value.literal !== undefined)
      return value.type ? this.module.literal(value.literal, this.asType(value.type)) : value;
    const operands = value.operands.map((operand) => this.asType(operand));
    const rebuilt = this.module.intern(value.op, operands);
    if (rebuilt !== value) return isOversized(rebuilt) && !isOversized(value) ? value : this.evaluate(rebuilt);
    if (is(value, Op.lookupWitness)) return this.lookUp(value) ?? value;
    return is(value, Op.specialize) ? this.specialize(value) : value;
  }

  private specialize(value: WithOp<Inst, 'specialize'>): Inst {
    if (!isClosed(value)) {
      // A type needs a run-time table only to look other types up in it. Code needs the table itself.
      const base = baseOf<Inst>(value);
      if (base.op !== Op.generic || is(innermostResult(base), Op.func, Op.witness_table)) return value;
      const closed = this.module.substitute(value, (part) =>
        isRunTimeTable(part) ? this.globalForms.ofTable(part) : undefined,
      );
      return isClosed(closed) ? this.evaluate(closed) : value;
    }
    // `-1 : UInt` and `4294967295 : UInt` are one argument, and so must give one instance.
    const spelledFirst = memo(this.spellings, this.canonical(value), () => value);
    if (spelledFirst !== value) return this.evaluate(spelledFirst);

    const { generic, arguments: args } = operandsOf(value);
    const instance = this.instances.make(Builder.atTop(this.module, undefined), generic, args);
    if (!instance) return value;
    // A generic interface mentions its own specialization, and must find this.
    if (instance.form !== 'inline') this.known[value.id] = instance;
    this.instances.depth++;
    const result = this.asType(instance);
    this.instances.depth--;
    return result;
  }

  /** `value` with each integer in its one canonical spelling. */
  private canonical(value: Inst): Inst {
    if (value.form !== 'inline') return value;
    const { op, literal, type, operands } = value;
    return memo(this.canonicalForms, value, () => {
      if (literal !== undefined) return this.module.literal(canonicalText(literal, type), type);
      return this.module.intern(
        op,
        operands.map((operand) => this.canonical(operand)),
      );
    });
  }

  private evaluateNamed(inst: Inst): Inst {
    if (inst.type) inst.setType(this.asType(inst.type));
    // A requirement of a generic interface may name another instance of it, and so on for ever.
    if (inst.op === Op.interface) return this.evaluateDecorations(inst);
    const holdsTypes = inst.op === Op.field || inst.op === Op.witness_table;
    for (let slot = 0; slot < inst.operands.length; slot++) {
      inst.set(slot, holdsTypes ? this.asType(inst.operand(slot)) : this.evaluate(inst.operand(slot)));
    }
    this.evaluateDecorations(inst);

    const result = inst.form === 'plain' ? this.reduce(inst) : undefined;
    if (!result || result === inst || isOversized(result)) return inst;
    if (inst.op === Op.specialize && result.instance) moveLinkerMarks(inst, result);
    this.module.replaceUses(inst, result);
    inst.remove();
    return result;
  }

  /** Only these decorations matter. Evaluating one that names a derivative would specialize it for nothing. */
  private evaluateDecorations(inst: Inst): Inst {
    for (const decoration of inst.decorations) {
      if (decoration.op === Op.AnyValueSize || decoration.op === Op.numThreads) this.evaluate(decoration);
    }
    return inst;
  }

  private reduce(inst: Inst): Inst | undefined {
    const { module } = this;
    if (is(inst, Op.lookupWitness)) return this.lookUp(inst);
    if (inst.op === Op.specialize) return this.evaluate(module.intern(inst.op, inst.operands));
    if (is(inst, Op.globalConstant)) {
      const { value } = operandsOf(inst);
      return value?.type && value.literal ? value : undefined;
    }
    const constant = isFoldable(inst.op) ? foldConstant(module, inst.op, inst.type, inst.operands) : undefined;
    return constant ?? foldTypeQuery(module, inst, this.layouts);
  }

  private lookUp(lookup: WithOp<Inst, 'lookupWitness'>): Inst | undefined {
    const { table, key } = operandsOf(lookup);
    const entryOf = (of: Inst): Inst | undefined => (of.op === Op.witness_table ? entryFor<Inst>(of, key) : undefined);
    const isOpen = table.op === Op.specialize && !isClosed(table);
    const entry = isOpen ? this.site && this.instantiateLocally(this.site, table, entryOf) : entryOf(table);
    if (!entry) this.onOpenLookup(lookup);
    const result = entry && this.evaluate(entry);
    return result && !mentions(result, lookup) ? result : undefined;
  }
}

/** What the host asks of a `specialize`, such as to join a dispatch, it asks of the instance. */
const LINKER_MARKS = opSet(Op.keepAlive, Op.hlslExport, Op.DynamicDispatchWitnessDecoration, Op.SequentialIDDecoration);

function moveLinkerMarks(specialize: Inst, instance: Inst): void {
  const marks = specialize.decorations.filter(({ op }) => LINKER_MARKS.has(op));
  specialize.setDecorations(specialize.decorations.filter((decoration) => !marks.includes(decoration)));
  for (const mark of marks) instance.decorate(mark);
}

const mentions = (value: Inst, part: Inst): boolean =>
  value === part || (value.form === 'inline' && value.operands.some((operand) => mentions(operand, part)));

/** Evaluates what is known at compile time, and replaces each instruction that folds by its value. */
import { Builder } from '../../../ir/builder';
import { foldConstant, isFoldable } from '../../../ir/evaluate/constants';
import type { Inst } from '../../../ir/inst';
import type { Module } from '../../../ir/module';
import { Op } from '../../../ir/opcodes';
import { isClosed } from '../../../ir/transform/retype';
import { entriesOf, valueForKey } from '../../../ir/types';
import { baseOf, innermostResult } from '../../../ir/value';
import { unknown, type Unknown } from '../../../layout/layout';
import { Layouts } from '../../../layout/layouts';
import { LIMITS } from '../../../base/limits';
import type { Target } from '../../../target/target';
import { isOversized, type Instances } from './instances';
import { isRunTimeTable, StandIns } from './stand-ins';
import { foldTypeQuery } from './type-queries';

export class Folding {
  /** Where code may be added for the local instruction being evaluated. */
  site: Builder | undefined;
  /** By id. */
  private readonly known: (Inst | undefined)[];
  private readonly standIns: StandIns;
  private readonly layouts: Layouts;
  private depth = 0;

  constructor(
    private readonly module: Module,
    target: Target,
    private readonly instances: Instances,
    private readonly onOpenLookup: (lookup: Inst) => void,
  ) {
    this.known = new Array<Inst | undefined>(module.size).fill(undefined);
    this.standIns = new StandIns(module);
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
  unfold(builder: Builder, value: Inst, pick?: (result: Inst) => Inst | undefined): Inst | undefined {
    const [callee, ...args] = value.operands;
    const generic = callee?.op === Op.specialize ? this.unfold(builder, callee) : callee;
    const result = generic && this.instances.make(builder, generic, args, pick);
    if (generic && generic !== callee && generic.parent === builder.into && generic.uses.length === 0) generic.remove();
    return result;
  }

  /** Whether a global can have this type: once evaluated, it mentions no local, such as a run-time table. */
  closes(type: Inst): boolean {
    const { site } = this;
    this.site = undefined;
    const closed = isClosed(this.asType(type));
    this.site = site;
    return closed;
  }

  private asType(value: Inst): Inst {
    return this.standIns.forType(this.evaluate(value));
  }

  private evaluateInline(value: Inst): Inst {
    if (value.literal !== undefined)
      return value.type ? this.module.literal(value.literal, this.asType(value.type)) : value;
    const operands = value.operands.map((operand) => this.asType(operand));
    const folded = this.module.intern(value.op, operands);
    if (folded !== value) return isOversized(folded) && !isOversized(value) ? value : this.evaluate(folded);
    if (value.op === Op.lookupWitness) return this.lookUp(value) ?? value;
    return value.op === Op.specialize ? this.specialize(value) : value;
  }

  private specialize(value: Inst): Inst {
    if (!isClosed(value)) {
      // A type needs a run-time table only to look other types up in it. Code needs the table itself.
      const { op } = innermostResult(baseOf(value));
      if (baseOf(value).op !== Op.generic || op === Op.func || op === Op.witness_table) return value;
      const closed = this.module.substitute(value, (part) =>
        isRunTimeTable(part) ? this.standIns.forTable(part) : undefined,
      );
      return isClosed(closed) ? this.evaluate(closed) : value;
    }
    const [generic = value, ...args] = value.operands;
    const instance = this.instances.make(Builder.atTop(this.module, undefined), generic, args);
    if (!instance) return value;
    // A generic interface mentions its own specialization, and must find this.
    if (instance.form !== 'inline') this.known[value.id] = instance;
    this.instances.depth++;
    const result = this.asType(instance);
    this.instances.depth--;
    return result;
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
    this.module.replaceUses(inst, result);
    inst.remove();
    return result;
  }

  /** Most decorations hold only literals. Those that name a derivative would specialize it for nothing. */
  private evaluateDecorations(inst: Inst): Inst {
    for (const decoration of inst.decorations) {
      if (decoration.op === Op.AnyValueSize || decoration.op === Op.numThreads) this.evaluate(decoration);
    }
    return inst;
  }

  private reduce(inst: Inst): Inst | undefined {
    const { module } = this;
    if (inst.op === Op.lookupWitness) return this.lookUp(inst);
    if (inst.op === Op.specialize) return this.evaluate(module.intern(inst.op, inst.operands));
    if (inst.op === Op.globalConstant)
      return inst.operand(0).type && inst.operand(0).literal ? inst.operand(0) : undefined;
    const constant = isFoldable(inst.op) ? foldConstant(module, inst.op, inst.type, inst.operands) : undefined;
    return constant ?? foldTypeQuery(module, inst, this.layouts);
  }

  private lookUp(lookup: Inst): Inst | undefined {
    const table = lookup.operand(0);
    const entryOf = (of: Inst): Inst | undefined =>
      of.op === Op.witness_table ? valueForKey(entriesOf(of), lookup.operand(1)) : undefined;
    const isOpen = table.op === Op.specialize && !isClosed(table);
    const entry = isOpen ? this.site && this.unfold(this.site, table, entryOf) : entryOf(table);
    if (!entry) this.onOpenLookup(lookup);
    const result = entry && this.evaluate(entry);
    return result && !mentions(result, lookup) ? result : undefined;
  }
}

const mentions = (value: Inst, part: Inst): boolean =>
  value === part || (value.form === 'inline' && value.operands.some((operand) => mentions(operand, part)));

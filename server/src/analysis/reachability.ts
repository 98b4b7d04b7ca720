/**
 * What can run. This is narrower than what must be kept: a decoration calls nothing, and a table's
 * function runs only if something looks its key up.
 */
import { append } from '../base/collections';
import { Op } from '../ir/opcodes';
import type { Analyses } from './analyses';
import { ControlFlow } from './control-flow';
import { forEachLeaf, forEachMention, type Inst } from '../ir/inst';
import { InstSet } from '../ir/inst-set';
import { bare, entriesOf, interfaceOfTable } from '../ir/types';
import { hasDecoration, paramsOf } from '../ir/value';
import { rootsOf } from './roots';

export class Reachability {
  readonly insts: InstSet;
  readonly keys = new Set<Inst>();
  /** The tables outside generics, by interface, in module order. */
  readonly tables = new Map<Inst, Inst[]>();
  private readonly fromOutside = new Set<Inst>();
  private readonly awaitingKey = new Map<Inst, Inst[]>();
  private readonly add: (inst: Inst) => void;
  private readonly controlFlow: ControlFlow;

  constructor(analyses: Analyses) {
    const { module } = analyses;
    this.controlFlow = analyses.get(ControlFlow);
    this.insts = new InstSet(module);
    this.add = this.insts.add;
    for (const global of module.globals) {
      const iface = global.op === Op.witness_table ? interfaceOfTable(global) : undefined;
      if (iface) append(this.tables, iface, global);
    }
    rootsOf(module).forEach(this.add);
    this.insts.close((inst) => this.visit(inst));
  }

  private visit(inst: Inst): void {
    if (inst.op === Op.interface) return;
    forEachMention(inst, this.add);
    switch (inst.op) {
      case Op.witness_table:
        return entriesOf(inst).forEach((entry) => this.visitEntry(entry));
      case Op.lookupWitness:
        return this.lookUp(inst.operand(1));
      case Op.createExistentialObject:
      case Op.global_param:
      case Op.reinterpret:
      case Op.bitCast:
        return this.expose(inst.type);
    }
    if (inst.children.length === 0) return;
    const [first] = inst.children;
    if (first?.form !== 'block' || inst.children.length === 1) inst.children.forEach(this.add);
    else for (const block of this.controlFlow.of(inst).order.keys()) this.add(block);
    if (inst.op === Op.func && hasDecoration(inst, Op.entryPoint, Op.hlslExport))
      for (const { type } of paramsOf(first)) this.expose(type);
  }

  private visitEntry(entry: Inst): void {
    const key = entry.operand(0);
    const { op } = entry.operand(1);
    if ((op !== Op.func && op !== Op.generic) || this.keys.has(key)) this.add(entry);
    else append(this.awaitingKey, key, entry);
  }

  private lookUp(key: Inst): void {
    this.keys.add(key);
    this.awaitingKey.get(key)?.forEach(this.add);
    this.awaitingKey.delete(key);
  }

  /** The host, or raw bytes, may supply any implementation of the interfaces in this type. */
  private expose(type: Inst | undefined): void {
    const pending = type ? [type] : [];
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (bare(next).op === Op.this_type) continue;
      forEachLeaf(next, (leaf) => {
        if (this.fromOutside.has(leaf)) return;
        this.fromOutside.add(leaf);
        this.tables.get(leaf)?.forEach(this.add);
        if (leaf.op === Op.struct) for (const field of leaf.children) pending.push(field.operand(1));
      });
    }
  }
}

/**
 * What can run. This is narrower than what must be kept: a decoration calls nothing, and a table's
 * function runs only if something looks its key up.
 */
import { append } from '../base/collections';
import { forEachLeaf, forEachMention, type Inst } from '../ir/inst';
import { InstSet } from '../ir/inst-set';
import { Flag, hasFlag, is, Op, operandsOf, opSet, type WithOp } from '../ir/opcodes';
import { bare, entriesOf, fieldsOf, interfaceOfTable } from '../ir/types';
import { baseOf, hasDecoration, innermostResult, paramsOf } from '../ir/value';
import type { Analyses } from './analyses';
import { ControlFlow } from './control-flow';
import { rootsOf } from './roots';

const FROM_BYTES = opSet(
  Op.createExistentialObject,
  Op.global_param,
  Op.byteAddressBufferLoad,
  Op.reinterpret,
  Op.ReinterpretOptional,
  Op.bitCast,
  Op.CastIntToPtr,
  Op.PtrCast,
);

const hasTypeWith = ({ type }: Inst, flags: number): boolean => type !== undefined && hasFlag(bare(type).op, flags);

/** Whether its result may hold or point at any bytes, and so any implementation of an interface. */
function comesFromBytes(inst: Inst): boolean {
  // A buffer need not be a parameter: it may come from a descriptor heap.
  if (FROM_BYTES.has(inst.op) || hasTypeWith(inst, Flag.StructuredBuffer | Flag.UniformBuffer)) return true;
  if (!is(inst, Op.call)) return false;
  // Until it is linked, `Load<T>` is a declaration.
  const { callee, arguments: args } = operandsOf(inst);
  const readsBytes = args.some((arg) => hasTypeWith(arg, Flag.ByteAddressBuffer));
  return readsBytes && innermostResult(baseOf(callee)).children.length === 0;
}

export class Reachability {
  readonly insts: InstSet;
  /** The keys that reachable code looks up. */
  readonly keys = new Set<Inst>();
  /** The tables outside generics, by interface, in module order. */
  readonly tables = new Map<Inst, Inst[]>();
  /** The interfaces and structs whose values may come from the host, or from raw bytes. */
  readonly fromOutside = new Set<Inst>();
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
    if (inst.op === Op.witness_table) for (const entry of entriesOf(inst)) this.visitEntry(entry);
    else if (is(inst, Op.lookupWitness)) this.lookUp(operandsOf(inst).key);
    else if (comesFromBytes(inst)) this.expose(inst.type);
    else if (inst.children.length > 0) this.visitChildren(inst);
  }

  private visitChildren(parent: Inst): void {
    const [entry] = parent.children;
    if (entry?.form !== 'block' || parent.children.length === 1) parent.children.forEach(this.add);
    else for (const block of this.controlFlow.of(parent).order.keys()) this.add(block);
    if (parent.op === Op.func && hasDecoration(parent, Op.entryPoint, Op.hlslExport))
      for (const { type } of paramsOf(entry)) this.expose(type);
  }

  private visitEntry(entry: WithOp<Inst, 'witness_table_entry'>): void {
    const { key, value } = operandsOf(entry);
    if (!is(value, Op.func, Op.generic) || this.keys.has(key)) this.add(entry);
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
        if (leaf.op === Op.struct) for (const field of fieldsOf(leaf)) pending.push(operandsOf(field).type);
      });
    }
  }
}

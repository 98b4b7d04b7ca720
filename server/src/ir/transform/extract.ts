/** Cuts a module down to one global and what it needs. The functions that stay are not changed. */
import { append, groupBy } from '../../base/collections';
import { forEachLeaf, forEachMention, forEachWithin, UNNAMED, type Inst } from '../inst';
import { InstSet } from '../inst-set';
import type { Module } from '../module';
import { Flag, hasFlag, is, match, Op, operandsOf, opSet } from '../opcodes';
import { interfaceOfTable, isLoweredInterface } from '../types';
import { baseOf, innermostResult } from '../value';
import { keepAnnotations } from './annotations';
import { keepUniforms } from './uniforms';

/** Their values come from the host or from raw bytes, and so may have any table of an interface. */
const FROM_OUTSIDE = opSet(Op.global_param, Op.global_var, Op.createExistentialObject, Op.reinterpret, Op.bitCast);

const isNumbered = ({ name }: Inst): boolean => name !== undefined && /^%\d+$/.test(name);

/** Returns the names that the result uses and that nothing defines. No value from outside has one of `deadTables`. */
export function extract(module: Module, root: Inst, deadTables: ReadonlySet<Inst>): string[] {
  const needed = new Dependencies(module, root, deadTables);
  const undefinedNames = [...needed.undefinedNames];
  // Fresh numbers must not be mistaken for these.
  for (const inst of undefinedNames) if (isNumbered(inst)) inst.name = `%undefined${inst.name?.slice(1)}`;

  function prune(inst: Inst): void {
    if (isNumbered(inst)) inst.name = UNNAMED;
    if (inst.name === UNNAMED) inst.generated = true;
    if (inst.op === Op.interface) inst.setOperands(inst.operands.filter((entry) => needed.has(entry)));
    inst.dropDecorations((decoration) => !needed.has(decoration));
    for (const child of inst.children) if (!needed.has(child)) child.remove();
    inst.sweep();
    inst.decorations.forEach(prune);
    inst.children.forEach(prune);
  }
  prune(module.root);
  return undefinedNames.map(({ name }) => name ?? '_');
}

class Dependencies {
  readonly undefinedNames = new Set<Inst>();
  private readonly needed: InstSet;
  /** By what it waits for, each entry or decoration that is needed only if that is. */
  private readonly waiting = new Map<Inst, Inst[]>();
  private readonly exposed = new Set<Inst>();
  /** By the interface, or the generic that yields it. */
  private readonly tables: ReadonlyMap<Inst | undefined, Inst[]>;

  constructor(
    private readonly module: Module,
    root: Inst,
    deadTables: ReadonlySet<Inst>,
  ) {
    this.needed = new InstSet(module);
    this.tables = groupBy(
      module.globals.filter((global) => !deadTables.has(global)),
      interfaceImplementedBy,
    );
    this.needed.add(root);
    const func = innermostResult(root) as Inst;
    for (const type of match(func.type, Op.Func)?.parameters ?? []) this.expose(type);
    this.needed.close((inst) => this.visit(inst));
    keepUniforms(module, this.needed, (inst) => this.visit(inst));
    keepAnnotations(module, this.needed, (inst) => this.visit(inst));
    // A dispatch with no table at all is an error, even if it never runs.
    for (const opened of module.withOpcode(Op.extractExistentialWitnessTable)) {
      const iface = this.has(opened) ? interfaceOfTable<Inst>(opened) : undefined;
      if (!iface || this.tables.get(baseOf(iface))?.some((table) => this.has(table))) continue;
      this.expose(iface);
      this.needed.close((inst) => this.visit(inst));
    }
  }

  has(inst: Inst): boolean {
    return this.needed.has(inst);
  }

  private visit(inst: Inst): void {
    const { add } = this.needed;
    if (inst.op === Op.Undefined) this.undefinedNames.add(inst);
    if (inst.parent && inst.parent !== this.module.root) add(inst.parent);
    this.waiting.get(inst)?.forEach(add);
    if (FROM_OUTSIDE.has(inst.op) && inst.type) this.expose(inst.type);

    if (inst.op === Op.interface) {
      for (const part of [inst.rate, inst.type]) if (part) forEachLeaf(part, add);
      for (const requirement of inst.operands) this.addEntry(requirement);
    } else forEachMention(inst, add);
    for (const decoration of inst.decorations) this.addOnce(functionNamedBy(decoration), decoration);
    const isGenericBody = inst.form === 'block' && inst.parent?.op === Op.generic;
    for (const child of inst.children) {
      const isOptional = isGenericBody && child.form !== 'param' && hasFlag(child.op, Flag.Pure);
      if (!isOptional) this.addEntry(child);
    }
  }

  /** A table's entry and an interface's requirement are needed only if something else uses their key. */
  private addEntry(inst: Inst): void {
    const key = is(inst, Op.witness_table_entry, Op.interface_req_entry) ? operandsOf(inst).key : undefined;
    this.addOnce(key?.form === 'inline' ? undefined : key, inst);
  }

  private addOnce(condition: Inst | undefined, inst: Inst): void {
    if (!condition || this.needed.has(condition)) this.needed.add(inst);
    else append(this.waiting, condition, inst);
  }

  /** Adds every table of the interfaces that `type` holds, and of those that their types hold. */
  private expose(type: Inst): void {
    const pending: Inst[] = [];
    const note = (leaf: Inst): void => {
      if (!this.exposed.has(leaf)) pending.push(leaf);
      this.exposed.add(leaf);
    };
    forEachLeaf(type, note);
    for (let leaf = pending.pop(); leaf; leaf = pending.pop()) {
      for (const table of this.tables.get(leaf) ?? []) {
        this.needed.add(table);
        for (const operand of innermostResult(table).operands) forEachLeaf(operand as Inst, note);
      }
      if (innermostResult(leaf).op !== Op.struct) continue;
      forEachWithin(leaf, (part) => part.op === Op.field && forEachMention(part, note));
    }
  }
}

/** For a table, a generic table, or a named instance of one. */
function interfaceImplementedBy(global: Inst): Inst | undefined {
  const table = innermostResult(match(global, Op.specialize)?.generic ?? global) as Inst;
  const written = table.op === Op.witness_table ? interfaceOfTable(table) : undefined;
  const iface = written && baseOf(written);
  return iface && isLoweredInterface(innermostResult(iface)) ? iface : undefined;
}

/** A decoration that names a function, such as a derivative or an entry point, is no reason to keep that function. */
function functionNamedBy(decoration: Inst): Inst | undefined {
  let func: Inst | undefined;
  forEachMention(decoration, (leaf) => {
    if (innermostResult(leaf).op === Op.func) func = leaf;
  });
  return func;
}

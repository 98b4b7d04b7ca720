/**
 * Builds a snapshot's IR from its syntax trees, whatever errors they have. No `let` is moved, merged or dropped.
 * It finishes each item before it asks for the next, so that only one tree need exist at a time.
 */
import { groupBy } from '../../base/collections';
import { markedDecorations, type Item } from '../../syntax/snapshot-tree';
import { focusSpan, isNamed, type Statement, type Term } from '../../syntax/tree';
import { forEachWithin, type Inst } from '../inst';
import { Module } from '../module';
import { Op } from '../opcodes';

export interface Reading {
  readonly module: Module;
  /** No syntax error, bad name or unknown opcode, so there is no need to build a syntax tree for `checkNames`. */
  readonly isClean: boolean;
}

export function readModule(items: Iterable<Item>): Reading {
  const reader = new Reader();
  for (const item of items) reader.add(item);
  return reader.finish();
}

class Reader {
  private readonly module = new Module();
  /** By name. One that is used before its definition waits here as a placeholder, with no parent. */
  private readonly globals = new Map<string, Inst>();
  /** The locals of the current item, in the order of its bindings. */
  private locals: Inst[] = [];
  private isClean = true;

  add(item: Item): void {
    const { root, bindings } = item;
    const named = isNamed(root) ? this.global(root.name) : undefined;
    const isDuplicate = named?.parent !== undefined;
    if (isDuplicate || item.errors.length > 0 || bindings.duplicates.length > 0) this.isClean = false;
    this.locals = new Array<Inst>(bindings.locals.length);
    this.link(root, this.module.root.append(this.declare(item, root, isDuplicate ? undefined : named)));
  }

  finish(): Reading {
    const { module } = this;
    const undefinedNames = [...this.globals.values()].filter(({ parent }) => !parent);
    if (undefinedNames.length > 0) module.replaceAll(onlyDefinitions(module, undefinedNames));
    return { module, isClean: this.isClean && undefinedNames.length === 0 && module.knowsAllOpcodes };
  }

  private global(name: string): Inst {
    let inst = this.globals.get(name);
    if (!inst) this.globals.set(name, (inst = this.module.placeholder(name)));
    return inst;
  }

  private declare(item: Item, statement: Statement, placeholder?: Inst): Inst {
    const { form, children } = statement;
    const decorations = markedDecorations(statement);
    const inst = this.module.create(
      statement.mnemonic ? this.module.opcodeFor(statement.mnemonic) : Op.Unrecognized,
      form,
      item.locate(focusSpan(statement)),
      placeholder,
    );
    inst.name = statement.name ?? (form === 'plain' ? undefined : '_');
    inst.hasBraces = statement.hasBraces;
    inst.generated = false;
    if (statement.place >= 0) this.locals[statement.place] = inst;
    if (decorations.length > 0) inst.setDecorations(this.declareAll(item, decorations));
    if (children.length > 0) inst.setChildren(this.declareAll(item, children));
    return inst;
  }

  private declareAll(item: Item, statements: readonly Statement[]): Inst[] {
    const insts: Inst[] = [];
    for (let at = 0; at < statements.length; at++) insts.push(this.declare(item, statements[at] as Statement));
    return insts;
  }

  private link({ rate, type, operands, decorations, children }: Statement, inst: Inst): void {
    for (let at = 0; at < decorations.length; at++)
      this.link(decorations[at] as Statement, inst.decorations[at] as Inst);
    if (rate) inst.rate = this.read(rate);
    if (type) inst.setType(this.read(type));
    if (operands.length > 0) inst.adoptOperands(this.readAll(operands));
    for (let at = 0; at < children.length; at++) this.link(children[at] as Statement, inst.children[at] as Inst);
  }

  private read(term: Term): Inst {
    if (term.kind === 'reference') return term.local ? (this.locals[term.local.place] as Inst) : this.global(term.name);
    if (term.kind === 'literal') return this.module.literal(term.text, term.type && this.read(term.type));
    return this.module.intern(
      this.module.opcodeFor(term.mnemonic),
      term.operands.length > 0 ? this.readAll(term.operands) : undefined,
    );
  }

  private readAll(terms: readonly Term[]): Inst[] {
    const insts: Inst[] = [];
    for (let at = 0; at < terms.length; at++) insts.push(this.read(terms[at] as Term));
    return insts;
  }
}

/** A name that no scope around its use defines means the only definition in the snapshot, if there is just one. */
function onlyDefinitions(module: Module, undefinedNames: readonly Inst[]): Map<Inst, Inst> {
  const insts: Inst[] = [];
  forEachWithin(module.root, (inst) => insts.push(inst));
  const byName = groupBy(insts, ({ name }) => name);
  return new Map(
    undefinedNames.flatMap((wanted) => {
      const [only, another] = byName.get(wanted.name) ?? [];
      return only && !another ? [[wanted, only]] : [];
    }),
  );
}

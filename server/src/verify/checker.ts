/** What the rules share: a way to report, and the comparisons of types that most of them make. */
import { memo } from '../base/collections';
import type { Diagnostic, Severity } from '../base/diagnostic';
import { LIMITS } from '../base/limits';
import { plural } from '../base/text';
import { typeOf } from '../ir/builder';
import { describe } from '../ir/describe';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { operandsOf, opTable, type Handlers, type OpTable } from '../ir/opcodes';
import { bare, fieldsOf } from '../ir/types';
import { LiveCode } from './live-code';
import { disagree, isVoid } from './type-agreement';

export type Rule = (inst: Inst, checker: Checker) => void;

/** At most one rule for each opcode. */
export type Rules = OpTable<Inst, [Checker], void>;

export const rules = (handlers: Handlers<Inst, [Checker], void>): Rules => opTable(handlers);

export class Checker {
  readonly diagnostics: Diagnostic[] = [];
  private readonly counts = new Map<string, number>();
  private readonly liveCode = new LiveCode();
  private readonly fieldTypes = new Map<Inst, ReadonlyMap<Inst, Inst>>();

  constructor(readonly module: Module) {}

  report(inst: Inst, severity: Severity, code: string, message: string): void {
    const kind = `${severity} ${code}`;
    const count = this.counts.get(kind) ?? 0;
    if (count === LIMITS.faultsOfOneKind) return;
    this.counts.set(kind, count + 1);
    this.diagnostics.push({ span: inst.origin ?? { start: 0, end: 0 }, severity, code, message });
  }

  /** Specializing `if (N > 2) v[2]` makes nonsense of the branch that is not taken, and that is no fault. */
  warnIfLive(inst: Inst, code: string, message: string): void {
    if (this.liveCode.has(inst)) this.report(inst, 'warning', code, message);
  }

  /** Without attributes and rates. */
  typeOf(value: Inst): Inst | undefined {
    return bare(typeOf(this.module, value));
  }

  typesByKey(struct: Inst): ReadonlyMap<Inst, Inst> {
    return memo(this.fieldTypes, struct, () => {
      const fields = fieldsOf(struct).map(operandsOf);
      return new Map(fields.map(({ key, type }) => [key, type]));
    });
  }

  expect(inst: Inst, what: string, wanted: Inst | undefined, value: Inst): void {
    const given = typeOf(this.module, value);
    if (disagree(wanted, given)) this.mismatch(inst, what, describe(wanted), given);
  }

  /** Pairs `values` with `types`. A `Void` on either side is not checked: slangc drops those a pass at a time. */
  expectEach(inst: Inst, noun: string, types: readonly (Inst | undefined)[], values: readonly Inst[]): void {
    for (let at = 0; at < values.length; at++) {
      const value = values[at] as Inst;
      const wanted = types[at];
      if (value.type === wanted || isVoid(wanted) || isVoid(this.typeOf(value))) continue;
      this.expect(inst, `${noun} ${at + 1}`, wanted, value);
    }
  }

  /** As `expectEach`, and there must be as many values as `owner` has types. */
  expectList(inst: Inst, noun: string, owner: () => string, types: readonly Inst[], values: readonly Inst[]): void {
    if (types.length === values.length) return this.expectEach(inst, noun, types, values);
    const wanted = types.filter((type) => !isVoid(type));
    const given = values.filter((value) => !isVoid(this.typeOf(value)));
    if (wanted.length === given.length) return this.expectEach(inst, noun, wanted, given);
    const message = `${owner()} takes ${plural(types.length, noun.toLowerCase())}, but this has ${values.length}.`;
    this.report(inst, 'warning', 'argument-count', message);
  }

  mismatch(inst: Inst, what: string, wanted: string, given: Inst | undefined): void {
    this.report(inst, 'warning', 'type-mismatch', `${what} should be ${wanted}, but is ${describe(given)}.`);
  }
}

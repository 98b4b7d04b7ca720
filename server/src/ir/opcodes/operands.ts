/** Operands by name. Their types are derived from the table's signatures, so a wrong name fails `tsc`. */
import type { Definition } from './definition';
import { infoOf, Op, OPCODES, type Definitions, type Opcode, type OpName } from './table';

interface HasOperands {
  readonly op: Opcode;
  readonly operands: readonly unknown[];
  operand(index: number): unknown;
}

/** A `V` whose opcode is known to be one of `Name`. */
export type WithOp<V, Name extends OpName> = V & { readonly op: Opcode<Name> };

type Split<List extends string> = List extends `${infer First}, ${infer Rest}` ? First | Split<Rest> : List;
type WithoutSort<Operand extends string> = Operand extends `${infer Name}: ${string}` ? Name : Operand;
type WithoutMark<Operand extends string> = Operand extends `${infer Name}${'?' | '...'}` ? Name : Operand;
type Marked<Name extends OpName> =
  Definitions[Name] extends Definition<infer List> ? Exclude<WithoutSort<Split<List>>, ''> : never;

export type OperandName<Name extends OpName> = WithoutMark<Marked<Name>>;

/** A required operand is whatever `V.operand` returns, an optional one may be undefined, and repeats are a list. */
export type Operands<V extends HasOperands, Name extends OpName> = Name extends OpName
  ? {
      readonly [Operand in Marked<Name> as WithoutMark<Operand>]: Operand extends `${string}...`
        ? V['operands'][number][]
        : Operand extends `${string}?`
          ? V['operands'][number] | undefined
          : ReturnType<V['operand']>;
    }
  : never;

export function is<V extends { readonly op: Opcode }, A extends OpName, B extends OpName = A, C extends OpName = A>(
  value: V | undefined,
  a: Opcode<A>,
  b?: Opcode<B>,
  c?: Opcode<C>,
): value is WithOp<V, A | B | C> {
  return value !== undefined && (value.op === a || value.op === b || value.op === c);
}

type Accessor = new (owner: HasOperands) => object;

/** A class with one getter for each operand, so that naming an operand costs about as much as indexing it. */
function accessorFor(op: Opcode): Accessor {
  class Named {
    constructor(readonly $owner: HasOperands) {}
  }
  const { operands = [], repeatsFrom = 0 } = infoOf(op) ?? {};
  const period = operands.length - repeatsFrom;
  operands.forEach(({ name, count }, slot) => {
    function get(this: Named): unknown {
      const owner = this.$owner;
      if (count === 'one') return owner.operand(slot);
      if (count === 'optional') return owner.operands[slot];
      return period === 1
        ? owner.operands.slice(slot)
        : owner.operands.slice(slot).filter((_, at) => at % period === 0);
    }
    Object.defineProperty(Named.prototype, name, { get });
  });
  return Named;
}

const accessors = OPCODES.map((): Accessor | undefined => undefined);

const named = (value: HasOperands): object => new (accessors[value.op] ??= accessorFor(value.op))(value);

/** The operands of `value`, whose opcode `is` or an `OpTable` has established. */
export function operandsOf<V extends HasOperands & { readonly op: Opcode<OpName> }>(value: V): Operands<V, NameOf<V>> {
  return named(value) as Operands<V, NameOf<V>>;
}

type NameOf<V extends { readonly op: Opcode }> = V['op'] extends Opcode<infer Name> ? Name & OpName : never;

/** The operands of `value` if it has the opcode `op`. */
export function match<V extends HasOperands, Name extends OpName>(
  value: V | undefined,
  op: Opcode<Name>,
): Operands<V, Name> | undefined {
  return is(value, op) ? (named(value) as Operands<V, Name>) : undefined;
}

/** The index of an operand, or of its first repeat, for code that sets it or inspects a use. */
export const slotOf = <Name extends OpName>(op: Opcode<Name>, operand: OperandName<Name>): number =>
  infoOf(op)?.operands.findIndex(({ name }) => name === operand) ?? -1;

/** Every object has a `constructor`, so that opcode cannot be an optional key. */
export type HandledName = Exclude<OpName, 'constructor'>;

/** A function for each of some opcodes, which receives the instruction with its opcode established. */
export type Handlers<V, Args extends unknown[], Result> = {
  readonly [Name in HandledName]?: (value: WithOp<V, Name>, ...args: Args) => Result;
};

export type OpTable<V, Args extends unknown[], Result> = ReadonlyMap<Opcode, (value: V, ...args: Args) => Result>;

/** Indexes handlers by opcode: the typed counterpart of a `switch`. */
export const opTable = <V, Args extends unknown[], Result>(
  handlers: Handlers<V, Args, Result>,
): OpTable<V, Args, Result> => byOpcode<unknown>(handlers) as OpTable<V, Args, Result>;

/** Indexes anything by opcode. */
export const byOpcode = <T>(entries: { readonly [Name in HandledName]?: T }): ReadonlyMap<Opcode, T> =>
  new Map(Object.entries(entries).map(([name, entry]) => [Op[name as OpName], entry]));

/** Finds parameters by their declaration, and by the types that they hold. */
import { append } from '../../base/collections';
import { describe } from '../../ir/describe';
import type { Evaluator } from '../../ir/evaluate/evaluator';
import { Op } from '../../ir/opcodes';
import type { Value } from '../../ir/value';
import type { Searchable } from './declarations';
import { parametersOf, type Parameter } from './parameters';
import { typesIn } from './placement';
import { fieldLayoutsOf } from './recorded';

export class ParameterIndex {
  readonly all: readonly Parameter[];
  private readonly byType = new Map<Value, Parameter[]>();

  constructor(module: Searchable, evaluator: Evaluator) {
    this.all = parametersOf(module, evaluator).list;
    for (const parameter of this.all) {
      const types = parameter.buffer ? typesIn(parameter.buffer, evaluator, { skipsPayloads: true }) : [];
      for (const type of new Set(types)) append(this.byType, type, parameter);
    }
  }

  /** Says so if a buffer has lost the type that would say which structs it holds. */
  get doubt(): string | undefined {
    if (this.all.some(({ buffer }) => buffer?.isErased && fieldLayoutsOf(buffer.recorded).size > 0))
      return 'A buffer that slangc has made a raw pointer of may hold it; use an earlier snapshot.';
    const missing = [...this.byType.keys()].find(({ op }) => op === Op.Undefined);
    return missing && `A buffer may hold it by way of ${describe(missing)}, which is not defined.`;
  }

  /** A field can declare several: one in each parameter that holds its struct. */
  declaredBy(declaration: Value): Parameter[] {
    return this.all.filter((parameter) => parameter.declaration === declaration);
  }

  /** The buffers whose rule lays out a value of `type`, at any depth. In an any-value it has natural layout. */
  holding(type: Value): readonly Parameter[] {
    return this.byType.get(type) ?? [];
  }
}

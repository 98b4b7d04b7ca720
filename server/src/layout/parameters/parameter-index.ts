/** Finds parameters by their declaration, and by the types that they hold. */
import { append } from '../../base/collections';
import type { Evaluator } from '../../ir/evaluate/evaluator';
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

  /** A buffer has fields, but has lost the type that would say which structs they are. */
  get hasErasedFields(): boolean {
    return this.all.some(({ buffer }) => buffer?.isErased && fieldLayoutsOf(buffer.recorded).size > 0);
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

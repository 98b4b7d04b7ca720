/** A shader's parameters on one target, as plain data. */
import type { Span } from '../../base/diagnostic';
import { LIMITS } from '../../base/limits';
import { grouped } from '../../base/text';
import { describe } from '../../ir/describe';
import { Op } from '../../ir/opcodes';
import { holdsMany } from '../../layout/buffer-rules';
import { byteRangesOf, type ByteRange } from '../../layout/byte-map';
import { fieldsIn, take, type FieldPlace } from '../../layout/fields';
import { strideOf, type Layout } from '../../layout/layout';
import { parametersOf, type Parameter, type ParameterKind } from '../../layout/parameters/parameters';
import { Placements } from '../../layout/parameters/placement';
import type { Binding } from '../../layout/parameters/recorded';
import type { RuleName } from '../../layout/rules';
import type { Specialized } from './specialized';

export interface FieldReport extends FieldPlace {
  /** Only with `forDrawing`. */
  readonly origin?: Span;
}

export interface ParameterReport {
  /** Its `%name`. One inside another parameter, or one that slangc makes, has its label instead. */
  readonly name: string;
  readonly label: string;
  readonly kind: ParameterKind;
  readonly type?: string;
  readonly bindings: readonly Binding[];
  /** The parameter's own binding, as the target's API spells it. */
  readonly binding?: string;
  /** Why `bindings` is not known. */
  readonly bindingsReason?: string;
  readonly rule?: RuleName;
  /** Of a loose uniform, in the buffer that slangc gathers it into. */
  readonly offset?: number;
  /** Of one element. */
  readonly size?: number;
  readonly alignment?: number;
  /** From one element to the next, if there are many. */
  readonly stride?: number;
  /** Why the layout is not known. */
  readonly reason?: string;
  /** Sentences that qualify the numbers. */
  readonly caveats: readonly string[];
  readonly fields: readonly FieldReport[];
  /** Only with `forDrawing`. */
  readonly bytes?: readonly ByteRange[];
  readonly origin?: Span;
}

const tooManyFields = (): string =>
  `the parameters have more than ${grouped(LIMITS.listedFields)} fields, which is the limit`;

export function reportParameters({ module, layouts, compilation }: Specialized, forDrawing = false): ParameterReport[] {
  const { list, isComplete } = parametersOf(module, layouts.evaluator);
  const placements = new Placements(layouts, compilation);
  let allowance: number = isComplete ? LIMITS.listedFields : 0;

  /** Undefined once the report has reached its limit. */
  function listed<T>(items: Iterable<T>): T[] | undefined {
    const taken = take(items, allowance + 1);
    const fits = taken.length <= allowance;
    allowance = fits ? allowance - taken.length : 0;
    return fits ? taken : undefined;
  }

  function contents(layout: Layout): Pick<ParameterReport, 'fields' | 'bytes' | 'reason'> {
    const fields = listed(fieldsIn(layout));
    const bytes = forDrawing ? listed(byteRangesOf(layout)) : undefined;
    if (!fields || (forDrawing && !bytes)) return { fields: [], reason: tooManyFields() };
    return {
      fields: fields.map(({ place, declaration }) => (forDrawing ? { ...place, origin: declaration?.origin } : place)),
      bytes,
    };
  }

  function memory(parameter: Parameter): Partial<ParameterReport> {
    const placement = placements.of(parameter);
    if (!placement) return {};
    if (placement.kind === 'unknown') return { reason: placement.reason };
    const { rules, layout, offset, caveats } = placement;
    const stride = parameter.buffer && holdsMany(parameter.buffer.kind) ? strideOf(layout) : undefined;
    const { size, alignment } = layout;
    return { rule: rules.name, offset, size, alignment, stride, caveats, ...contents(layout) };
  }

  function report(parameter: Parameter): ParameterReport {
    const { label, kind, type, declaration } = parameter;
    const bindings = placements.bindingsOf(parameter);
    return {
      name: (declaration?.op !== Op.field && declaration?.name) || label,
      label,
      kind,
      type: type && describe(type),
      ...(bindings.kind === 'unknown'
        ? { bindings: [], bindingsReason: bindings.reason }
        : { bindings: bindings.all, binding: bindings.text || undefined }),
      caveats: [],
      fields: [],
      ...memory(parameter),
      origin: forDrawing ? declaration?.origin : undefined,
    };
  }

  return list.filter((parameter) => placements.exists(parameter)).map(report);
}

/**
 * Gives a shader's parameters their values, as a host would. Each is found by its name in the source, however
 * slangc has gathered, split or moved it: `lights`, `material.weights`, `layers[2]`.
 */
import { memo } from '../base/collections';
import { LIMITS } from '../base/limits';
import { bytes as bytesText } from '../base/text';
import { displayName } from '../ir/describe';
import { is, match, Op, operandsOf } from '../ir/opcodes';
import { isPointer, isResource, isUniformBuffer, lastCastOf, pointeeOf } from '../ir/types';
import { decorationOf, hasDecoration, type Value } from '../ir/value';
import { bufferTypeOf, rulesFor, rulesOfBuffer, type BufferKind } from '../layout/buffer-rules';
import { strideOf, type Layout, type Unknown } from '../layout/layout';
import { partsOf } from '../layout/parts';
import type { LayoutRules } from '../layout/rules';
import { elementOfBufferType, isBufferType, isWritableBuffer } from './buffer-types';
import { absent, aggregate, pointerTo, stop, type Buffer, type Bytes, type Datum } from './datum';
import type { Machine } from './machine';
import {
  GROUP_NAMES,
  holdsSystemValues,
  isKernelContext,
  keysOf,
  parametersOf,
  sourceNamesOf,
  type Parameter,
} from './parameters';
import { BufferPlace, Variable } from './places';
import { UINT } from './scalars';
import { systemValueNameOf, type Invocation } from './system-values';
import { missing, threadValue } from './thread-values';

/** Something that a host can give words for. */
export interface Input {
  readonly name: string;
  /** The `%name` of the parameter, where it is one. */
  readonly alias: string | undefined;
  readonly kind: 'structured' | 'bytes' | 'uniform';
  readonly isWritable: boolean;
  /** Of one element. */
  readonly type: Value | undefined;
  readonly layout: Layout | undefined;
  readonly stride: number;
}

export interface HostOptions {
  /** Whether words are laid out as the target's buffers are. If not, they are in natural layout. */
  readonly usesTargetLayout: boolean;
  bytesFor(input: Input): Bytes | undefined;
  readonly onOverrun?: Buffer['onOverrun'];
}

/** A parameter, or a part of one. */
interface Slot {
  readonly name: string;
  readonly alias?: string | undefined;
  readonly type: Value;
}

/** The bytes of a uniform, or what stands for it when there are none. */
type Source =
  { readonly kind: 'bytes'; readonly bytes: Bytes; readonly offset: number; readonly layout: Layout } | Datum;

export class Host {
  private readonly names: ReadonlyMap<Value, string>;
  private readonly bound = new Map<Value, Datum>();
  private depth = 0;

  constructor(
    private readonly machine: Machine,
    func: Value,
    private readonly options: HostOptions,
  ) {
    const own = parametersOf(func).map(({ declaration }) => declaration);
    this.names = sourceNamesOf([...machine.globals.filter((global) => is(global, Op.global_param)), ...own]);
  }

  /** A global parameter. */
  global(declaration: Value, invocation: Invocation | undefined): Datum {
    const type = this.machine.types.resolve(declaration.type);
    if (systemValueNameOf(declaration) === undefined)
      return memo(this.bound, declaration, () => this.bindOrDefault(declaration, type));
    const value = threadValue(
      this.machine.types,
      declaration,
      this.machine.types.resolve(pointeeOf(type) ?? type),
      invocation,
    );
    return isPointer(type) ? this.variable(value) : value;
  }

  /** A parameter of the function that gets no argument. One that is passed by reference is given by value here. */
  parameter({ declaration, role, type: written }: Parameter, invocation: Invocation | undefined): Datum {
    const type = this.machine.types.resolve(written);
    if (role === 'thread') return threadValue(this.machine.types, declaration, type, invocation);
    if (isKernelContext(type)) return this.kernelContext(type);
    if (is(type, Op.RawPointerType)) return this.rawPointer(declaration, invocation);
    return memo(this.bound, declaration, () => this.bind(this.slotOf(declaration, type), 'entry point uniforms'));
  }

  /** A specialization constant has a value of its own. */
  private bindOrDefault(declaration: Value, type: Value): Datum {
    const given = this.bind(this.slotOf(declaration, type));
    const fallback = match(decorationOf(declaration, Op.DefaultValue), Op.DefaultValue)?.value;
    return given.kind === 'absent' && fallback ? this.machine.globalValue(fallback) : given;
  }

  private slotOf(declaration: Value, type: Value): Slot {
    return { name: this.names.get(declaration) ?? displayName(declaration), alias: declaration.name, type };
  }

  private variable(contents: Datum): Datum {
    return pointerTo(new Variable(this.machine.codec, contents));
  }

  private rawPointer(declaration: Value, invocation: Invocation | undefined): Datum {
    const last = lastCastOf(declaration);
    if (last === declaration) return missing(displayName(declaration));
    const type = this.machine.types.resolve(last.type);
    const pointee = pointeeOf(type);
    if (pointee && holdsSystemValues(pointee))
      return this.variable(threadValue(this.machine.types, declaration, pointee, invocation));
    return memo(this.bound, declaration, () => this.bind(this.slotOf(declaration, type)));
  }

  /** It holds the global parameters, and the global variables, which only the entry point initializes. */
  private kernelContext(type: Value): Datum {
    const keys = keysOf(type);
    const names = sourceNamesOf(keys);
    return this.machine.types.build(type, (member, at) => {
      const name = names.get(keys[at] as Value) ?? '';
      return isResource(member) ? this.bind({ name, type: member }) : this.machine.types.zero(member, 'uninitialized');
    });
  }

  /** `kind` and `rules` say how a loose uniform is laid out. */
  private bind(slot: Slot, kind: BufferKind = 'global uniforms', rules?: LayoutRules | Unknown): Datum {
    const { type } = slot;
    if (isBufferType(type)) return this.buffer(slot, elementOfBufferType(type));
    if (is(type, Op.AppendStructuredBuffer, Op.ConsumeStructuredBuffer))
      return this.countedBuffer(slot, operandsOf(type).element);
    if (is(type, Op.Ptr, Op.GLSLShaderStorageBuffer)) return this.pointer(slot);
    if (isUniformBuffer(type)) return this.uniformBuffer(slot);
    if (isResource(type)) return absent(`${slot.name} is a resource that the interpreter cannot use`);
    const own = rules ?? rulesFor(kind, this.machine.target);
    const isGroup = GROUP_NAMES.includes(slot.name) || hasDecoration(type, Op.synthesizedParameterGroup);
    return isGroup && is(type, Op.struct) ? this.group(type, own) : this.fill(slot, this.uniform(slot, own));
  }

  private layoutIn(type: Value, rules: LayoutRules | Unknown): Layout | Unknown {
    const { layouts } = this.machine.tables;
    if (!this.options.usesTargetLayout) return layouts.of(type);
    return rules.kind === 'unknown' ? rules : layouts.of(type, rules);
  }

  private buffer({ name, alias, type }: Slot, element: Value | undefined): Buffer | Datum {
    const layout = element && this.layoutIn(element, rulesOfBuffer(type, this.machine.target));
    const known = layout?.kind === 'unknown' ? undefined : layout;
    const kind = element ? 'structured' : 'bytes';
    const stride = known ? strideOf(known) : UINT.size;
    const isWritable = isWritableBuffer(type);
    const bytes = this.options.bytesFor({ name, alias, kind, isWritable, type: element, layout: known, stride });
    if (!bytes) return missing(name);
    if (layout?.kind === 'unknown') return absent(`the layout of ${name} is unknown: ${layout.reason}`);
    return { kind: 'buffer', name, bytes, element: known, onOverrun: this.options.onOverrun };
  }

  /** slangc splits it into two buffers, and they have these names from the start. */
  private countedBuffer({ name, type }: Slot, element: Value | undefined): Datum {
    const elements = this.buffer({ name: `${name}.elements`, type }, element);
    const counter = this.buffer({ name: `${name}.counter`, type }, this.machine.evaluator.intern(Op.Int));
    return aggregate(type, [elements, counter]);
  }

  /** A pointer from the host, or a GLSL buffer block, points at the start of a buffer that has its name. */
  private pointer(slot: Slot): Datum {
    const buffer = this.buffer(slot, bufferTypeOf(slot.type)?.element);
    if (buffer.kind !== 'buffer' || !buffer.element) return buffer;
    return pointerTo(new BufferPlace(this.machine.codec, buffer, 0, buffer.element));
  }

  private uniformBuffer(slot: Slot): Datum {
    const { types, target } = this.machine;
    if (++this.depth > LIMITS.nesting) stop(`${slot.name} contains itself, or nests over ${LIMITS.nesting} deep`);
    const type = types.resolve(bufferTypeOf(slot.type)?.element);
    const rules = rulesOfBuffer(slot.type, target);
    const contents = this.bind({ ...slot, type }, undefined, rules);
    this.depth--;
    return this.variable(contents);
  }

  /** The loose parameters that slangc gathered, each of which keeps its own name and its own words. */
  private group(type: Value, rules: LayoutRules | Unknown): Datum {
    const keys = keysOf(type);
    const names = sourceNamesOf(keys);
    return this.machine.types.build(type, (member, at) => {
      const key = keys[at] as Value;
      return this.bind({ name: names.get(key) ?? '', alias: key.name, type: member }, undefined, rules);
    });
  }

  private uniform({ name, alias, type }: Slot, rules: LayoutRules | Unknown): Source {
    const parts = partsOf(type, this.machine.evaluator).map((part) => part.type);
    if (parts.every((part) => is(part, Op.struct, Op.Array) || isBound(part))) return missing(name);
    const layout = this.layoutIn(type, rules);
    if (layout.kind === 'unknown') return absent(`the layout of ${name} is unknown: ${layout.reason}`);
    const stride = strideOf(layout);
    const bytes = this.options.bytesFor({ name, alias, kind: 'uniform', isWritable: false, type, layout, stride });
    return bytes ? { kind: 'bytes', bytes, offset: 0, layout } : missing(name);
  }

  /** A uniform's data comes from its bytes, and the resources in it go by their own names. */
  private fill({ name, type }: Slot, source: Source): Datum {
    const { types, codec, evaluator } = this.machine;
    if (isBound(type)) return this.bind({ name, type });
    if (is(type, Op.struct, Op.Array) && partsOf(type, evaluator).some((part) => isBound(part.type))) {
      const keys = keysOf(type);
      return types.build(type, (member, at) => {
        const path = is(type, Op.struct) ? `${name}.${displayName(keys[at] as Value)}` : `${name}[${at}]`;
        return this.fill({ name: path, type: member }, memberOf(source, at));
      });
    }
    if (source.kind !== 'bytes') return source;
    const { bytes, offset, layout } = source;
    types.spend(layout.elements);
    if (offset + endOf(layout) <= bytes.data.length) return codec.read(bytes, offset, layout);
    return absent(`${name} needs ${bytesText(offset + endOf(layout))}, but was given ${bytes.data.length}`);
  }
}

const isBound = (type: Value): boolean => isResource(type) || is(type, Op.Ptr);

/** Where the last byte that holds anything ends. A host need not upload the padding after it. */
function endOf(layout: Layout): number {
  if (layout.kind === 'record')
    return layout.fields.reduce((end, field) => Math.max(end, field.offset + endOf(field.layout)), 0);
  return layout.kind === 'sequence' && layout.count > 0
    ? (layout.count - 1) * layout.stride + endOf(layout.element)
    : layout.size;
}

function memberOf(source: Source, index: number): Source {
  if (source.kind !== 'bytes') return source;
  const { layout, offset } = source;
  if (layout.kind === 'sequence') return { ...source, offset: offset + index * layout.stride, layout: layout.element };
  const field = layout.kind === 'record' ? layout.fields[index] : undefined;
  return field ? { ...source, offset: offset + field.offset, layout: field.layout } : source;
}

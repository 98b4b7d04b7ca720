/** What pointers point at. A variable holds a value of any type, even one with no layout; a buffer holds bytes. */
import { bytes as bytesText, plural } from '../base/text';
import { describe } from '../ir/describe';
import { is, Op } from '../ir/opcodes';
import type { Value } from '../ir/value';
import { strideOf, type Layout } from '../layout/layout';
import { copyBytes } from './bytes';
import type { Codec } from './codec';
import { aggregate, expect, stop, type Buffer, type Datum, type Place } from './datum';
import { isAggregateType } from './types';

export function checkIndex(index: number, length: number): number {
  return index >= 0 && index < length ? index : stop(`index ${index} is out of range for ${plural(length, 'element')}`);
}

/** A variable, or a part of one. It is changed in place, and copied on the way in and out. */
abstract class Local implements Place {
  readonly offset = 0;
  abstract readonly key: string;

  constructor(
    readonly codec: Codec,
    readonly owner: object | undefined,
  ) {}

  abstract get contents(): Datum;
  abstract set contents(value: Datum);
  abstract advance(count: number): Place;

  get type(): Value | undefined {
    return this.codec.types.typeOf(this.contents);
  }

  load(): Datum {
    return this.codec.types.copy(this.contents);
  }

  store(value: Datum): void {
    this.contents = this.codec.types.copy(value);
  }

  member(index: number): Place {
    return new Member(this, checkIndex(index, expect(this.contents, 'aggregate').elements.length));
  }

  viewAs(type: Value, offset: number): Place {
    return reinterpreted(this.codec, this, type, offset);
  }
}

export class Variable extends Local {
  private static count = 0;
  private readonly number = Variable.count++;

  constructor(
    codec: Codec,
    public contents: Datum,
    owner?: object,
  ) {
    super(codec, owner);
  }

  get key(): string {
    return `variable ${this.number}`;
  }

  advance(count: number): Place {
    return count === 0 ? this : stop('the pointer leaves its variable');
  }
}

class Member extends Local {
  constructor(
    private readonly parent: Local,
    private readonly index: number,
  ) {
    super(parent.codec, parent.owner);
  }

  get key(): string {
    return `${this.parent.key}.${this.index}`;
  }

  get contents(): Datum {
    return expect(this.parent.contents, 'aggregate').elements[this.index] ?? stop('the pointer outlived its target');
  }

  set contents(value: Datum) {
    expect(this.parent.contents, 'aggregate').elements[this.index] = value;
  }

  advance(count: number): Place {
    if (count !== 0 && is(this.parent.type, Op.struct)) stop('the pointer leaves its field');
    return this.parent.member(this.index + count);
  }
}

export interface Conversion {
  read(stored: Datum): Datum;
  write(value: Datum, old: Datum): Datum;
}

/** Another place, seen through a conversion. */
export class View implements Place {
  readonly offset: number;
  readonly owner: object | undefined;

  constructor(
    private readonly codec: Codec,
    private readonly base: Place,
    readonly type: Value | undefined,
    private readonly conversion: Conversion,
    readonly key = base.key,
  ) {
    this.offset = base.offset;
    this.owner = base.owner;
  }

  load(): Datum {
    return this.conversion.read(this.base.load());
  }

  store(value: Datum): void {
    this.base.store(this.conversion.write(value, this.base.load()));
  }

  member(index: number): Place {
    return partOf(this.codec, this, index);
  }

  advance(count: number): Place {
    return count === 0 ? this : stop(`the interpreter cannot step this pointer to ${describe(this.type)}`);
  }

  viewAs(type: Value, offset: number): Place {
    return this.key === this.base.key ? this.base.viewAs(type, offset) : reinterpreted(this.codec, this, type, offset);
  }
}

/** A member that has no bytes to itself, such as a row of a matrix that is stored by columns. */
function partOf(codec: Codec, whole: Place, index: number): Place {
  const members = codec.types.membersOf(whole.type ?? stop('the pointer has no members'));
  const conversion: Conversion = {
    read: (stored) => expect(stored, 'aggregate').elements[index] as Datum,
    write(value, old) {
      const { type, elements } = expect(old, 'aggregate');
      return aggregate(type, elements.with(index, value));
    },
  };
  return new View(codec, whole, members[checkIndex(index, members.length)], conversion, `${whole.key}.${index}`);
}

/** A variable's bytes in natural layout, read as another type. */
function reinterpreted(codec: Codec, place: Place, type: Value, offset: number): Place {
  if (offset !== place.offset) return stop('the interpreter cannot follow arithmetic on the address of a variable');
  const own = place.type;
  if (!own || own === type) return place;
  const checkSize = (): number => {
    const { size } = codec.layoutOf(type);
    return size <= codec.layoutOf(own).size ? size : stop(`a ${describe(type)} is larger than this ${describe(own)}`);
  };
  return new View(codec, place, type, {
    read(stored) {
      checkSize();
      return codec.decode(codec.encode(stored), type);
    },
    write(value, old) {
      const bytes = codec.encode(old);
      copyBytes(codec.encode(value), 0, bytes, 0, checkSize());
      return codec.decode(bytes, own);
    },
  });
}

export class BufferPlace implements Place {
  readonly owner = undefined;

  constructor(
    private readonly codec: Codec,
    private readonly buffer: Buffer,
    readonly offset: number,
    private readonly layout: Layout,
  ) {}

  get key(): string {
    return `buffer ${this.buffer.name}`;
  }

  get type(): Value {
    return this.layout.type;
  }

  load(): Datum {
    if (!this.isInBounds()) return this.codec.types.zero(this.type, 'undefined');
    return this.codec.read(this.buffer.bytes, this.offset, this.layout);
  }

  store(value: Datum): void {
    if (this.isInBounds()) this.codec.write(this.buffer.bytes, this.offset, value, this.layout);
  }

  member(index: number): Place {
    const { layout } = this;
    if (layout.kind === 'sequence') {
      const isUnsized = is(layout.type, Op.UnsizedArray);
      return this.at((isUnsized ? index : checkIndex(index, layout.count)) * layout.stride, layout.element);
    }
    const field = layout.kind === 'record' && isAggregateType(layout.type) ? layout.fields[index] : undefined;
    return field ? this.at(field.offset, field.layout) : partOf(this.codec, this, index);
  }

  advance(count: number): Place {
    return this.at(count * strideOf(this.layout), this.layout);
  }

  viewAs(type: Value, offset: number): Place {
    return this.at(offset - this.offset, type === this.type ? this.layout : this.codec.layoutOf(type));
  }

  private at(offset: number, layout: Layout): Place {
    return new BufferPlace(this.codec, this.buffer, this.offset + offset, layout);
  }

  private isInBounds(): boolean {
    const { name, bytes, onOverrun = stop } = this.buffer;
    this.codec.types.spend(this.layout.elements);
    if (this.offset >= 0 && this.offset + this.layout.size <= bytes.data.length) return true;
    const size = bytesText(bytes.data.length);
    onOverrun(`the ${describe(this.type)} at byte ${this.offset} lies outside ${name}, which has ${size}`);
    return false;
  }
}

/** The last element need not have its tail padding. */
export function lengthOf({ bytes, element }: Buffer): number {
  const { length } = bytes.data;
  if (!element) return length;
  return element.size > 0 && length >= element.size ? Math.floor((length - element.size) / strideOf(element)) + 1 : 0;
}

/** On Metal, slangc indexes a byte-address buffer by words. */
export function elementOfBuffer(codec: Codec, buffer: Buffer, index: number): Place {
  const element = buffer.element ?? codec.layoutOf(codec.types.evaluator.intern(Op.UInt));
  if (element.size > 0 && !buffer.onOverrun) checkIndex(index, lengthOf({ ...buffer, element }));
  return new BufferPlace(codec, buffer, index * strideOf(element), element);
}

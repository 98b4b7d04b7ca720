/** C++ structs whose bytes lie as the shader's do. All padding is explicit, and every offset is asserted. */
import { oneLine } from '../../base/text';
import { describe } from '../../ir/describe';
import { Op } from '../../ir/opcodes';
import type { ScalarType } from '../../ir/types';
import type { Field, Layout } from '../../layout/layout';
import { uniqueIdentifier } from './cpp-names';

/** `type name[2][3]`, with `[2][3]` as its `extents`. */
interface Declarator {
  readonly type: string;
  readonly extents: string;
  readonly size: number;
}

interface Member extends Declarator {
  readonly name: string;
  readonly offset: number;
  readonly comment?: string;
}

/** An array, a vector or a matrix. `element` gives its members, for the bytes that it may use. */
interface Repetition {
  readonly count: number;
  readonly stride: number;
  element(name: string, limit: number): Member[];
}

/** A backslash at the end of a line, or its trigraph, would carry a comment on to the next line. */
export const comment = (text: string): string => `// ${oneLine(text).replace(/\\|\?\?\//g, '/')}`;

export class CppStructs {
  /** Each struct comes after those that it holds. */
  readonly definitions: string[] = [];
  private readonly typeNames = new Set<string>();
  private readonly defined = new Map<Layout, Map<number, string>>();

  /** Defines a struct of exactly `size` bytes for `layout`, and returns its name. `variant` tells it from its namesakes. */
  define(layout: Layout, size: number, wanted: string, variant: string): string {
    const bySize = this.defined.get(layout) ?? new Map<number, string>();
    this.defined.set(layout, bySize);
    const known = bySize.get(size);
    if (known) return known;

    const fields = layout.kind === 'record' ? layout.fields : [{ name: 'value', offset: 0, layout }];
    const members = this.membersOfStruct(fields, size, variant);
    const name = uniqueIdentifier(this.typeNames, wanted, `${wanted}_${variant}`);
    bySize.set(size, name);
    // In C++ a member may not share its name with a type that its struct uses.
    const taken = new Set([name, ...members.flatMap(({ type }) => type.split(/\W+/))]);
    const named = members.map((member) => ({ ...member, name: uniqueIdentifier(taken, member.name) }));
    const lines = withPadding(named, size, taken).map((member) => {
      const text = member.size > 0 ? declaration(member) : comment(`${member.name} starts at ${member.offset}.`);
      return `    ${text}${member.comment ? ` ${comment(member.comment)}` : ''}`;
    });
    const offsets = named
      .filter((member) => member.size > 0)
      .map((member) => `static_assert(offsetof(${name}, ${member.name}) == ${member.offset}, "offset");`);
    const sizeAssertion = `static_assert(sizeof(${name}) == ${size}, "size");`;
    this.definitions.push([`struct ${name}`, '{', ...lines, '};', sizeAssertion, ...offsets].join('\n'));
    return name;
  }

  private membersOfStruct(fields: readonly Omit<Field, 'declaration'>[], size: number, variant: string): Member[] {
    const stored = fields
      .filter(({ layout }) => layout.size > 0 || layout.type.op === Op.UnsizedArray)
      .sort((a, b) => a.offset - b.offset);
    return stored.flatMap(({ name, offset, layout }, at) => {
      const limit = (stored[at + 1]?.offset ?? size) - offset;
      if (limit < layout.size) throw new Overlap(name);
      const members = this.membersFor(layout, name, limit, variant);
      return members.map((member) => ({ ...member, offset: offset + member.offset, comment: commentOn(layout) }));
    });
  }

  private membersFor(layout: Layout, name: string, limit: number, variant: string): Member[] {
    const single = (type: string, extents = ''): Member[] => [{ type, extents, size: layout.size, name, offset: 0 }];
    if (layout.size === 0) return single('');
    switch (layout.kind) {
      case 'scalar':
        return single(scalarName(layout.scalar, layout.size));
      case 'nullable':
        return this.membersFor(layout.value, name, limit, variant);
      case 'record':
        return single(this.define(layout, layout.size, describe(layout.type), variant));
      case 'sequence': {
        const element: Repetition['element'] = (own, bytes) => this.membersFor(layout.element, own, bytes, variant);
        return repeat({ count: layout.count, stride: layout.stride, element }, name, limit);
      }
      case 'matrix': {
        const { rows, columns, columnMajor, stride, element } = layout;
        const line: Repetition = {
          count: columnMajor ? rows : columns,
          stride: element.size,
          element: (own, bytes) => this.membersFor(element, own, bytes, variant),
        };
        const count = columnMajor ? columns : rows;
        return repeat({ count, stride, element: (own, bytes) => repeat(line, own, bytes) }, name, limit);
      }
      default:
        if (layout.size === 8 && layout.alignment === 8 && layout.kind !== 'handle') return single('uint64_t');
        return single('uint32_t', `[${layout.size / 4}]`);
    }
  }
}

/** The source has asked for offsets that no C++ struct can have. */
export class Overlap extends Error {}

function repeat({ count, stride, element }: Repetition, name: string, limit: number): Member[] {
  // A rule with no tail padding lets the next field into the last element's gap. That element is then declared apart.
  const whole = count * stride <= limit ? count : count - 1;
  const members: Member[] = [];
  if (whole > 0) {
    const { type, extents } = paddedTo(stride, element('value', stride));
    members.push({ type, extents: `[${whole}]${extents}`, size: whole * stride, name, offset: 0 });
  }
  if (whole === count) return members;
  const offset = whole * stride;
  const last = element(whole > 0 ? `${name}_last` : name, limit - offset);
  return [...members, ...last.map((member) => ({ ...member, offset: offset + member.offset }))];
}

function paddedTo(size: number, members: readonly Member[]): Declarator {
  const [first] = members;
  if (first?.size === size) return first;
  if (members.some((member) => member.offset + member.size > size)) throw new Overlap('an element');
  const body = withPadding(members, size, new Set()).map(declaration);
  return { type: `struct { ${body.join(' ')} }`, extents: '', size };
}

function withPadding(members: readonly Member[], size: number, taken: Set<string>): Member[] {
  let end = 0;
  function gapUpTo(offset: number): Member[] {
    if (offset <= end) return [];
    const name = uniqueIdentifier(taken, `pad${end}`);
    return [{ type: 'uint8_t', extents: `[${offset - end}]`, size: offset - end, name, offset: end }];
  }
  const padded = members.flatMap((member) => {
    const gap = gapUpTo(member.offset);
    end = member.offset + member.size;
    return [...gap, member];
  });
  return [...padded, ...gapUpTo(size)];
}

const declaration = ({ type, name, extents }: Member): string => `${type} ${name}${extents};`;

/** C++ has no half, and its `bool` need not be as large as the shader's. */
function scalarName({ kind }: ScalarType, size: number): string {
  if (kind === 'float' && size >= 4) return size === 4 ? 'float' : 'double';
  return `${kind === 'signed' ? 'int' : 'uint'}${8 * size}_t`;
}

/** The shader's type, where the C++ type does not show it. */
function commentOn(layout: Layout): string | undefined {
  if (layout.kind === 'record') return undefined;
  if (layout.kind === 'matrix')
    return `${describe(layout.type)}, as [${layout.columnMajor ? 'column][row' : 'row][column'}]`;
  if (layout.kind === 'sequence' && layout.count === 0) return `${describe(layout.type)}, stride ${layout.stride}`;
  if (layout.kind === 'sequence') return commentOn(layout.element);
  const isPlain = layout.kind === 'scalar' && layout.scalar.kind !== 'bool' && layout.scalar.kind !== 'storage';
  return isPlain && layout.type.op !== Op.Half ? undefined : describe(layout.type);
}

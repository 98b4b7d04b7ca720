/** A C++ header with a struct for each buffer that the host fills. */
import { Refusal } from '../../base/refusal';
import { bytes, oneLine } from '../../base/text';
import { describe } from '../../ir/describe';
import { Op } from '../../ir/opcodes';
import type { Value } from '../../ir/value';
import { holdsMany } from '../../layout/buffer-rules';
import { MAY_BE_TOO_SMALL, mayBeTooSmall, strideOf, type Layout } from '../../layout/layout';
import { ParameterIndex } from '../../layout/parameters/parameter-index';
import type { Parameter } from '../../layout/parameters/parameters';
import { Placements } from '../../layout/parameters/placement';
import { targetLabel } from '../../target/target';
import type { ParsedExcerpt } from '../excerpt';
import { comment, CppStructs, Overlap } from './cpp-structs';
import { specialize, type LayoutOptions } from './specialized';

/** The parameters with a label, or one of them; or all that concern the global with this `%name`: a parameter or a struct. */
export type CppSelection = { readonly label: string; readonly occurrence?: number } | { readonly name: string };

export interface CppHeader {
  readonly text: string;
  /** The struct of each buffer. */
  readonly structs: readonly string[];
  /** Why a buffer has no struct, and what qualifies the offsets. The text says so too. */
  readonly warnings: readonly string[];
}

export function cppHeader(snapshot: ParsedExcerpt, options: LayoutOptions, selection?: CppSelection): CppHeader {
  const specialized = specialize(snapshot, options);
  const { module, layouts, compilation } = specialized;
  const placements = new Placements(layouts, compilation);
  const named =
    selection && 'name' in selection ? module.globals.find(({ name }) => name === selection.name) : undefined;
  if (selection && 'name' in selection && !named)
    throw new Refusal(`${oneLine(selection.name)} is inside a generic. Copy a buffer that holds an instance of it.`);
  const index = new ParameterIndex(module, layouts.evaluator);
  const parameters = selected(index, selection, named);
  const buffers = parameters.filter((parameter) => parameter.buffer && placements.exists(parameter));
  const header = new Header(specialized.doubts);

  for (const parameter of buffers) {
    const placement = placements.of(parameter);
    if (placement?.kind === 'unknown') header.omit(parameter.label, placement.reason);
    if (placement?.kind !== 'placement' || !parameter.buffer) continue;
    const { layout, rules, caveats } = placement;
    const size = holdsMany(parameter.buffer.kind) ? strideOf(layout) : layout.size;
    const isStruct = layout.type.op === Op.struct;
    const wanted = isStruct ? describe(layout.type) : `${parameter.label}${parameter.buffer.members ? '' : '_element'}`;
    header.add(parameter.label, parameter.kind, { layout, size, wanted, rule: rules.name }, caveats);
  }
  if (buffers.length === 0 && named?.op === Op.struct) {
    const layout = layouts.of(named);
    const wanted = describe(named);
    if (layout.kind === 'unknown') header.omit(wanted, layout.reason);
    else {
      const caveats = [mayBeTooSmall(layout) ? MAY_BE_TOO_SMALL : [], index.doubt ?? []].flat();
      header.add(wanted, 'by itself', { layout, size: layout.size, wanted, rule: 'natural' }, caveats);
    }
  }
  return header.finish(targetLabel(options.target));
}

function selected(
  index: ParameterIndex,
  selection: CppSelection | undefined,
  named: Value | undefined,
): readonly Parameter[] {
  if (selection && 'label' in selection) {
    const { label, occurrence } = selection;
    // A loose uniform is a field of its buffer, and has no row of its own to be counted.
    const namesakes = index.all.filter((each) => each.label === label && each.kind !== 'uniform');
    return namesakes.filter((_, at) => at === (occurrence ?? at));
  }
  if (named?.op === Op.struct) return index.holding(named);
  const [own] = named ? index.declaredBy(named) : [];
  if (own?.buffer) return [own];
  return own?.kind === 'uniform' && own.block ? [own.block] : index.all;
}

interface Root {
  readonly layout: Layout;
  readonly size: number;
  readonly wanted: string;
  readonly rule: string;
}

class Header {
  private readonly structs = new CppStructs();
  private readonly names = new Set<string>();
  private readonly warnings: string[] = [];
  private readonly summary: string[] = [];

  constructor(private readonly doubts: readonly string[]) {}

  add(label: string, kind: string, { layout, size, wanted, rule }: Root, caveats: readonly string[]): void {
    if (size === 0) return;
    try {
      const name = this.structs.define(layout, size, wanted, rule);
      this.names.add(name);
      this.summary.push(`${label} (${kind}, ${rule} layout): ${name}, ${bytes(size)}`);
      this.warnings.push(...caveats.map((caveat) => `${label}: ${caveat}`));
      this.summary.push(...caveats.map((caveat) => `  ${caveat}`));
    } catch (error) {
      if (!(error instanceof Overlap)) throw error;
      this.omit(label, `${error.message} overlaps what follows it`);
    }
  }

  omit(label: string, reason: string): void {
    const omission = `${label} has no struct: ${reason}.`;
    this.warnings.push(omission);
    this.summary.push(omission);
  }

  finish(target: string): CppHeader {
    const [reason = 'There is no buffer here for the host to fill.'] = this.warnings;
    if (this.names.size === 0) throw new Refusal([reason, ...this.doubts].join(' '));
    const blocks = [
      [`The shader's memory on ${target}.`, ...this.doubts, ...this.summary].map(comment).join('\n'),
      '#include <stddef.h>\n#include <stdint.h>',
      '#pragma pack(push, 1)',
      ...this.structs.definitions,
      '#pragma pack(pop)',
    ];
    return { text: `${blocks.join('\n\n')}\n`, structs: [...this.names], warnings: [...this.doubts, ...this.warnings] };
  }
}

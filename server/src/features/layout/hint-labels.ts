/** The text of the inlay hints for offsets, sizes and IDs. */
import { append, groupBy, memo } from '../../base/collections';
import { bytes } from '../../base/text';
import { interfaceOfTable, isLoweredInterface } from '../../ir/types';
import type { Value } from '../../ir/value';
import type { Layout } from '../../layout/layout';
import type { DocumentModel } from '../model/document-model';
import { Measure } from '../model/measure';
import type { SnapshotModel } from '../model/snapshot-model';
import { usesOf, type SharedUse } from './uses';

interface StructLabels {
  readonly size: string | undefined;
  readonly offsets: ReadonlyMap<Value | undefined, string>;
}

export class LayoutLabels {
  private readonly structs = new Map<Value, StructLabels>();

  constructor(
    private readonly doc: DocumentModel,
    private readonly model: SnapshotModel,
  ) {}

  offsetOf(field: Value): string | undefined {
    return field.parent && this.labelsOf(field.parent)?.offsets.get(field);
  }

  sizeOfStruct(struct: Value): string | undefined {
    return this.labelsOf(struct)?.size;
  }

  sizeOfInterface(iface: Value): string | undefined {
    if (iface.parent || !isLoweredInterface(iface)) return undefined;
    const measure = new Measure(this.doc, this.model);
    const capacity = measure.layouts.capacities.ofInterface(iface);
    if (capacity.kind === 'unknown') return undefined;
    return marked(`any-value ${bytes(capacity.bytes)}, ${measure.sourceOf(capacity)}`, measure);
  }

  idOf(table: Value): string | undefined {
    const iface = this.model.evaluator.resolve(interfaceOfTable(table) ?? table);
    if (!isLoweredInterface(iface)) return undefined;
    const measure = new Measure(this.doc, this.model);
    const own = measure.implementationOf(table);
    if (!own) return undefined;
    if (!measure.knowsIdOf(own)) return 'ID unknown in a diff';
    const id = own.id ?? own.reservedId;
    if (id === undefined) return marked('not live', measure);
    return marked(`ID ${id}, ${measure.idSourceOf(own)}${own.id === undefined ? ', no live reference' : ''}`, measure);
  }

  /** A struct inside a generic has no layout of its own. */
  private labelsOf(struct: Value): StructLabels | undefined {
    if (struct.parent) return undefined;
    return memo(this.structs, struct, () => structLabels(struct, new Measure(this.doc, this.model)));
  }
}

/** A number under one rule. Natural layout has no rule to name. */
interface Figure {
  readonly text: string;
  readonly rule: string | undefined;
}

/** A struct in a buffer shows the numbers of each rule that it is used with. Any other shows its natural ones. */
function structLabels(struct: Value, measure: Measure): StructLabels {
  const all = usesOf(measure, struct);
  const uses = all.flatMap(({ use }) => (use.kind === 'use' ? use : []));
  const natural = measure.layouts.of(struct);
  const shown: { layout: Layout; rule?: string }[] = uses.map(({ layout, rules, differsFromRecord }) => ({
    layout,
    rule: differsFromRecord ? `${rules.name}; not as recorded` : rules.name,
  }));
  if (shown.length === 0 && natural.kind !== 'unknown')
    shown.push({ layout: natural, rule: naturalMark(all, measure) });

  const offsets = new Map<Value | undefined, Figure[]>();
  for (const { layout, rule } of shown) {
    for (const { declaration, offset, layout: own } of layout.kind === 'record' ? layout.fields : []) {
      const hasOwnBinding = own.kind === 'resource' && own.size === 0;
      if (!hasOwnBinding) append(offsets, declaration, { text: String(offset), rule });
    }
  }
  const sizes = shown.map(({ layout: { size, alignment }, rule }) => ({
    text: rule ? bytes(size) : `${bytes(size)}, aligned to ${alignment}`,
    rule,
  }));
  const rest = uses.length > 0 && uses.length < all.length ? ', unknown in another buffer' : '';
  const label = (figures: readonly Figure[]): string => marked(merged(figures) + rest, measure);
  return {
    size: sizes.length > 0 ? label(sizes) : undefined,
    offsets: new Map([...offsets].map(([field, figures]) => [field, `offset ${label(figures)}`])),
  };
}

/** With no rule named, a hint would say that no buffer holds the struct. */
function naturalMark(unknownUses: readonly SharedUse[], measure: Measure): string | undefined {
  if (unknownUses.length > 0) return 'natural; unknown in its buffer';
  return measure.doubtsAboutBuffers.length > 0 ? 'natural; a buffer may be missing' : undefined;
}

/** Such as `16 (std140, std430), 4 (scalar)`. */
function merged(figures: readonly Figure[]): string {
  const parts = [...groupBy(figures, ({ text }) => text)].map(([text, same]) => {
    const rules = [...new Set(same.flatMap(({ rule }) => rule ?? []))];
    return rules.length > 0 ? `${text} (${rules.join(', ')})` : text;
  });
  return parts.join(', ');
}

const marked = (label: string, { caveats }: Measure): string =>
  caveats.length > 0 ? `${label} (${caveats.join(', ')})` : label;

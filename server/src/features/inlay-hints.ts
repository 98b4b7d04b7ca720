/** Inlay hints: field offsets, sizes, table IDs and capability names. */
import type { InlayHint, Range } from 'vscode-languageserver';
import { memo } from '../collections';
import { keyOf } from '../ir/describe';
import type { SyntaxView } from '../ir/syntax-view';
import { interfaceOfTable, isLoweredInterface } from '../ir/types';
import type { Value } from '../ir/value';
import { shift, touches } from '../syntax/diagnostic';
import { bytes } from '../syntax/text';
import { walkRange } from '../syntax/tree';
import type { Analysis } from './analysis';
import { decodeOperand } from './magic-numbers';
import { Measure } from './measure';
import type { SnapshotModel } from './snapshot-model';

export interface HintKinds {
  readonly fieldOffsets: boolean;
  readonly sizes: boolean;
  readonly tableIds: boolean;
  readonly capabilityNames: boolean;
}

export function inlayHints(analysis: Analysis, range: Range, kinds: HintKinds): InlayHint[] {
  const wanted = analysis.spanOf(range);
  const { release } = analysis.host.target();
  const hints: InlayHint[] = [];
  const add = (offset: number, label: string | false | undefined): void => {
    if (label && touches(wanted, offset))
      hints.push({ position: analysis.document.positionAt(offset), label, paddingLeft: true });
  };

  for (const model of analysis.modelsIn(wanted)) {
    const labels = new Labels(analysis, model);
    for (const item of model.tree.itemsIn(wanted)) {
      walkRange(item.root, shift(wanted, -item.offset), (node) => {
        if (node.kind !== 'statement') return;
        const [end, view] = [item.offset + node.headEnd, (): SyntaxView => model.views.of(item, node)];
        if (node.op === 'field') add(end, kinds.fieldOffsets && labels.offsetOf(view()));
        else if (node.op === 'struct' || node.op === 'interface') add(end, kinds.sizes && labels.sizeOf(view()));
        else if (node.op === 'witness_table') add(end, kinds.tableIds && labels.idOf(view()));
        else if (kinds.capabilityNames && (node.op === 'targetSwitch' || node.op === 'capabilityConjunction')) {
          view().operands.forEach((operand, at) =>
            add(operand.origin.end, decodeOperand(node.op, at, operand, release)?.name),
          );
        }
      });
    }
  }
  return hints;
}

class Labels {
  private readonly offsets = new Map<Value, Map<Value | undefined, string>>();

  constructor(
    private readonly analysis: Analysis,
    private readonly model: SnapshotModel,
  ) {}

  offsetOf(field: Value): string | undefined {
    const struct = field.parent;
    if (!struct || struct.parent) return undefined;
    const offsets = memo(this.offsets, struct, () => {
      const measure = new Measure(this.analysis, this.model);
      const layout = measure.layouts.of(struct);
      const fields = layout.kind === 'record' ? layout.fields : [];
      return new Map(fields.map(({ declaration, offset }) => [declaration, marked(`offset ${offset}`, measure)]));
    });
    return offsets.get(field);
  }

  /** One inside a generic has no size of its own. */
  sizeOf(type: Value): string | undefined {
    const measure = new Measure(this.analysis, this.model);
    const layout = type.parent ? undefined : measure.layouts.of(type);
    if (layout?.kind !== 'record') return undefined;
    const payload = type.op === 'interface' ? layout.fields.at(-1)?.layout : undefined;
    const label =
      payload?.kind === 'anyValue'
        ? `any-value ${bytes(payload.room.bytes)}, ${payload.room.source}`
        : `${bytes(layout.size)}, aligned to ${layout.alignment}`;
    return marked(label, measure);
  }

  idOf(table: Value): string | undefined {
    const measure = new Measure(this.analysis, this.model);
    const iface = this.model.evaluator.resolve(interfaceOfTable(table) ?? table);
    const implementations = isLoweredInterface(iface) ? measure.implementationsOf(iface) : [];
    const key = keyOf(table);
    const own = 'kind' in implementations ? undefined : implementations.find((each) => each.table === key);
    return own && marked(own.id === undefined ? 'not live' : `ID ${own.id}`, measure);
  }
}

const marked = (label: string, { caveats }: Measure): string =>
  caveats.length > 0 ? `${label} (${caveats.join(', ')})` : label;

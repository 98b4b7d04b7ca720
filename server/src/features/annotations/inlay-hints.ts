/** Inlay hints: field offsets, sizes, table IDs and capability names. */
import type { InlayHint, Range } from 'vscode-languageserver';
import { memo } from '../../base/collections';
import { keyOf } from '../../ir/describe';
import { Op } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { interfaceOfTable, isLoweredInterface } from '../../ir/types';
import type { Value } from '../../ir/value';
import { shift, touches } from '../../base/diagnostic';
import { bytes } from '../../base/text';
import { walkRange } from '../../syntax/tree';
import type { DocumentModel } from '../model/document-model';
import { decodeOperand } from '../model/magic-numbers';
import { Measure } from '../model/measure';
import type { SnapshotModel } from '../model/snapshot-model';

export interface HintKinds {
  readonly fieldOffsets: boolean;
  readonly sizes: boolean;
  readonly tableIds: boolean;
  readonly capabilityNames: boolean;
}

export function inlayHints(doc: DocumentModel, range: Range, kinds: HintKinds): InlayHint[] {
  const wanted = doc.spanOf(range);
  const { release } = doc.host.target();
  const hints: InlayHint[] = [];
  const add = (offset: number, label: string | false | undefined): void => {
    if (label && touches(wanted, offset))
      hints.push({ position: doc.document.positionAt(offset), label, paddingLeft: true });
  };

  for (const model of doc.modelsIn(wanted)) {
    const labels = new Labels(doc, model);
    for (const item of model.tree.itemsIn(wanted)) {
      walkRange(item.root, shift(wanted, -item.offset), (node) => {
        if (node.kind !== 'statement') return;
        const end = item.offset + node.headEnd;
        const view = (): SyntaxView => model.views.of(item, node);
        if (node.mnemonic === 'field') add(end, kinds.fieldOffsets && labels.offsetOf(view()));
        else if (node.mnemonic === 'struct' || node.mnemonic === 'interface')
          add(end, kinds.sizes && labels.sizeOf(view()));
        else if (node.mnemonic === 'witness_table') add(end, kinds.tableIds && labels.idOf(view()));
        else if (
          kinds.capabilityNames &&
          (node.mnemonic === 'targetSwitch' || node.mnemonic === 'capabilityConjunction')
        ) {
          view().operands.forEach((operand, at) =>
            add(operand.origin.end, decodeOperand(view().op, at, operand, release)?.name),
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
    private readonly doc: DocumentModel,
    private readonly model: SnapshotModel,
  ) {}

  offsetOf(field: Value): string | undefined {
    const struct = field.parent;
    if (!struct || struct.parent) return undefined;
    const offsets = memo(this.offsets, struct, () => {
      const measure = new Measure(this.doc, this.model);
      const layout = measure.layouts.of(struct);
      const fields = layout.kind === 'record' ? layout.fields : [];
      return new Map(fields.map(({ declaration, offset }) => [declaration, marked(`offset ${offset}`, measure)]));
    });
    return offsets.get(field);
  }

  /** One inside a generic has no size of its own. */
  sizeOf(type: Value): string | undefined {
    const measure = new Measure(this.doc, this.model);
    const layout = type.parent ? undefined : measure.layouts.of(type);
    if (layout?.kind !== 'record') return undefined;
    const payload = type.op === Op.interface ? layout.fields.at(-1)?.layout : undefined;
    const label =
      payload?.kind === 'anyValue'
        ? `any-value ${bytes(payload.capacity.bytes)}, ${payload.capacity.source}`
        : `${bytes(layout.size)}, aligned to ${layout.alignment}`;
    return marked(label, measure);
  }

  idOf(table: Value): string | undefined {
    const measure = new Measure(this.doc, this.model);
    const iface = this.model.evaluator.resolve(interfaceOfTable(table) ?? table);
    const implementations = isLoweredInterface(iface) ? measure.implementationsOf(iface) : [];
    const key = keyOf(table);
    const own = 'kind' in implementations ? undefined : implementations.find((each) => each.table === key);
    return own && marked(own.id === undefined ? 'not live' : `ID ${own.id}`, measure);
  }
}

const marked = (label: string, { caveats }: Measure): string =>
  caveats.length > 0 ? `${label} (${caveats.join(', ')})` : label;

/** Inlay hints: field offsets, sizes, table IDs and capability names. */
import type { InlayHint, Range } from 'vscode-languageserver';
import { shift, touches } from '../../base/diagnostic';
import { is, Op } from '../../ir/opcodes';
import { walkRange } from '../../syntax/tree';
import { LayoutLabels } from '../layout/hint-labels';
import type { DocumentModel } from '../model/document-model';
import { decodeOperand } from '../model/magic-numbers';

export interface HintKinds {
  readonly fieldOffsets: boolean;
  readonly sizes: boolean;
  readonly tableIds: boolean;
  readonly capabilityNames: boolean;
}

export function inlayHints(doc: DocumentModel, range: Range, kinds: HintKinds): InlayHint[] {
  const wanted = doc.spanOf(range);
  // A struct's hints are those of the buffers that hold it.
  const knowsBuffers = !doc.host.isPartial;
  const hints: InlayHint[] = [];
  const add = (offset: number, label: string | undefined): void => {
    if (label && touches(wanted, offset))
      hints.push({ position: doc.document.positionAt(offset), label, paddingLeft: true });
  };

  for (const model of doc.modelsIn(wanted)) {
    const { release } = doc.host.target(model.range);
    const labels = new LayoutLabels(doc, model);
    for (const item of model.tree.itemsIn(wanted)) {
      walkRange(item.root, shift(wanted, -item.offset), (node) => {
        if (node.kind !== 'statement') return;
        const end = item.offset + node.headEnd;
        const inst = model.views.of(item, node);
        const { op } = inst;
        if (kinds.fieldOffsets && knowsBuffers && op === Op.field) add(end, labels.offsetOf(inst));
        if (kinds.sizes && knowsBuffers && op === Op.struct) add(end, labels.sizeOfStruct(inst));
        if (kinds.sizes && op === Op.interface) add(end, labels.sizeOfInterface(inst));
        if (kinds.tableIds && op === Op.witness_table) add(end, labels.idOf(inst));
        if (kinds.capabilityNames && is(inst, Op.targetSwitch, Op.capabilityConjunction)) {
          inst.operands.forEach((operand, at) =>
            add(operand.origin.end, decodeOperand(op, at, operand, release)?.name),
          );
        }
      });
    }
  }
  return hints;
}

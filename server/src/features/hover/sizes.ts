/** How hovers word sizes and offsets. */
import { bytes } from '../../base/text';
import type { Layout, Capacity, Unknown } from '../../layout/layout';
import type { Measure } from '../model/measure';
import { code, plain, table } from './markdown';
import type { Segment } from './segments';

export const extentLine = (layout: Layout | Unknown): string =>
  layout.kind === 'unknown'
    ? `**Size unknown**: ${plain(layout.reason)}.`
    : `**${bytes(layout.size)}**, aligned to ${layout.alignment} · natural layout`;

export const segmentTable = (segments: readonly Segment[]): string =>
  table(
    ['>Offset', '>Size', 'Field', 'Type'],
    segments.map(({ offset, size, label, type = '' }) => [
      String(offset),
      String(size),
      ...(label === undefined ? ['*padding*', ''] : [code(label), code(type)]),
    ]),
  );

export function capacityText(capacity: Capacity, measure: Measure): string {
  const source = measure.sourceOf(capacity);
  return `**${bytes(capacity.bytes)}** (${source === 'default' ? 'the default' : source})`;
}

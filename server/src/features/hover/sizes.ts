/** How hovers word sizes and offsets. */
import { bytes } from '../../base/text';
import type { Layout, Capacity, Unknown } from '../../layout/layout';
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

export const capacityText = ({ bytes: size, source }: Capacity): string =>
  `**${bytes(size)}** (${source === 'default' ? 'the default' : source})`;

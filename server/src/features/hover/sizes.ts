/** How hovers word sizes and offsets. */
import type { Layout, Room, Unknown } from '../../layout/layout';
import { bytes } from '../../syntax/text';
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

export const roomText = ({ bytes: size, source }: Room): string =>
  `**${bytes(size)}** (${source === 'default' ? 'the default' : source})`;

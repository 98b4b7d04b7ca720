/**
 * Bytes drawn in rows, as an SVG image in Markdown. An image cannot see the editor's theme, so boxes
 * bring their own background, and all else is a grey or a red that shows on both black and white.
 */
import { abbreviate, oneLine } from '../../base/text';
import type { Segment } from './segments';

export interface Row {
  readonly title?: string;
  readonly segments: readonly Segment[];
}

const WIDTH = 440;
const BOX = 24;
const TITLE = 15;
const RULER = 15;
const MARGIN = 2;
const CHARACTER = 6.7;
const MAX_BYTE_WIDTH = 30;
const MAX_SEGMENTS = 64;
const FILLS = ['#a9cff5', '#b5e2b0', '#f5d9a0', '#d8c4f0', '#a8e0dc'];
const INK = '#1b1b1b';
const GREY = '#858585';
const RED = '#e5484d';

const escaped = (text: string): string =>
  oneLine(text).replace(/[^ -~]|[<>&"']/gu, (character) => {
    const point = character.codePointAt(0) ?? 0;
    return `&#${(point >= 0xd800 && point < 0xe000) || point === 0xfffe || point === 0xffff ? 0xfffd : point};`;
  });

const text = (x: number, y: number, fill: string, anchor: string, content: string): string =>
  `<text x="${x.toFixed(1)}" y="${y}" fill="${fill}" text-anchor="${anchor}">${escaped(content)}</text>`;

const endOf = (segments: readonly Segment[]): number => (segments.at(-1)?.offset ?? 0) + (segments.at(-1)?.size ?? 0);

function anchorOf(tick: number, size: number): string {
  if (tick === 0) return 'start';
  return tick === size ? 'end' : 'middle';
}

/** The rest of a very long row is drawn as one box. */
function capped(segments: readonly Segment[]): readonly Segment[] {
  const next = segments[MAX_SEGMENTS];
  return next
    ? [...segments.slice(0, MAX_SEGMENTS), { offset: next.offset, size: endOf(segments) - next.offset, label: '…' }]
    : segments;
}

/** Whatever lies past `limit` is marked as overflow. */
export function picture(rows: readonly Row[], limit?: number): string | undefined {
  const size = Math.max(limit ?? 0, ...rows.map(({ segments }) => endOf(segments)));
  if (size === 0) return undefined;
  const scale = Math.min(MAX_BYTE_WIDTH, WIDTH / size);
  const x = (offset: number): number => MARGIN + offset * scale;
  const box = (from: number, to: number, y: number, style: string): string =>
    `<rect x="${x(from).toFixed(1)}" y="${y}" width="${((to - from) * scale).toFixed(1)}" height="${BOX}" ${style}/>`;

  const parts: string[] = [];
  const ticks = new Set([0, size, ...(limit === undefined ? [] : [limit])]);
  let y = MARGIN;
  let width = x(size);
  for (const { title, segments } of rows) {
    if (title) {
      parts.push(text(MARGIN, y + 11, GREY, 'start', abbreviate(title, 60)));
      width = Math.max(width, Math.min(title.length, 60) * CHARACTER);
      y += TITLE;
    }
    let colour = 0;
    for (const { offset, size, label } of capped(segments).filter((segment) => segment.size > 0)) {
      const fill = label === undefined ? 'url(#padding)' : FILLS[colour++ % FILLS.length];
      parts.push(box(offset, offset + size, y, `fill="${fill}" stroke="${GREY}"`));
      const characters = Math.floor((size * scale - 2) / CHARACTER);
      if (label && characters >= Math.min(2, label.length))
        parts.push(text(x(offset + size / 2), y + 16, INK, 'middle', abbreviate(label, characters)));
      ticks.add(offset);
    }
    if (limit !== undefined && endOf(segments) > limit) {
      parts.push(
        box(
          limit,
          endOf(segments),
          y,
          `class="overflow" fill="${RED}" fill-opacity="0.35" stroke="${RED}" stroke-width="2"`,
        ),
      );
    }
    y += BOX + 3;
  }
  if (limit !== undefined && limit < size)
    parts.push(`<path d="M${x(limit).toFixed(1)} 0V${y}" stroke="${RED}" stroke-dasharray="3 2"/>`);

  // The ends and the limit came first, so they win where labels would collide.
  const placed: number[] = [];
  for (const tick of ticks) {
    if (placed.some((other) => Math.abs(other - tick) * scale < (String(size).length + 1.5) * CHARACTER)) continue;
    placed.push(tick);
    parts.push(text(x(tick), y + 10, tick === limit && tick < size ? RED : GREY, anchorOf(tick, size), String(tick)));
  }

  const hatching = `<pattern id="padding" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M1 0V5" stroke="${GREY}" stroke-width="1.5"/></pattern>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${Math.ceil(width + MARGIN)}" height="${y + RULER}" font-family="monospace" font-size="11">${hatching}${parts.join('')}</svg>`;
  return `![byte layout](data:image/svg+xml;base64,${btoa(svg)})`;
}

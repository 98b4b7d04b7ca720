/** One graph on the page: its toolbar, its selected block, and what clicks and keys do. */
import type { Range } from 'vscode-languageclient';
import { element } from '../frame';
import type { Action, Content } from './content';
import { drawGraph, type DrawnBlock, type Picture } from './draw';
import { Viewport } from './viewport';

const ZOOM_STEP = 1.25;
const HELP = '↑ ↓ follow edges · ← → neighbours · PgUp PgDn previous, next · Enter go to code';

const holds = (place: Range | undefined, line: number): boolean =>
  place !== undefined && place.start.line <= line && line <= place.end.line;

export class GraphExplorer {
  readonly viewport: Viewport;
  readonly parts: HTMLElement[];
  private readonly picture: Picture;
  private selected = -1;
  private selectedRow: DrawnBlock['rows'][number] | undefined;
  /** The blocks that the keys walked down from, so that walking up returns the same way. */
  private readonly cameFrom = new Map<number, number>();
  /** Where the page has sent the cursor. The editor reports each move back, perhaps after the user has moved on. */
  private sentLines: number[] = [];

  private readonly keys: Readonly<Record<string, () => void>> = {
    ArrowDown: () => this.walkDown(),
    ArrowUp: () => this.goTo(this.cameFrom.get(this.selected) ?? this.neighbours('to', 'from')[0]),
    ArrowLeft: () => this.walkSideways(-1),
    ArrowRight: () => this.walkSideways(1),
    PageUp: () => this.goTo(this.selected - 1),
    PageDown: () => this.goTo(this.selected + 1),
    Home: () => this.goTo(this.entry),
    End: () => this.goTo(this.graph.blocks.length - 1),
    Enter: () => this.send('open'),
    s: () => this.send('shader'),
    n: () => this.goTo(this.nextChange()),
    f: () => this.viewport.fit(),
    '+': () => this.viewport.zoomBy(ZOOM_STEP),
    '=': () => this.viewport.zoomBy(ZOOM_STEP),
    '-': () => this.viewport.zoomBy(1 / ZOOM_STEP),
    '0': () => {
      this.viewport.setZoom(1);
      this.select(this.selected);
    },
  };

  constructor(
    private readonly graph: Content['graph'],
    private readonly act: (action: Action) => void,
  ) {
    this.picture = drawGraph(graph);
    this.viewport = new Viewport(this.picture);
    this.parts = [this.toolbar(), this.viewport.element, element('footer', {}, [HELP])];
    this.viewport.element.addEventListener('click', (event) => this.onClick(event));
  }

  onKey(event: KeyboardEvent): void {
    const isForButton = event.key === 'Enter' && event.target instanceof HTMLButtonElement;
    if (isForButton || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(this.keys, event.key)) return;
    event.preventDefault();
    this.keys[event.key]?.();
  }

  /** Selects what is at the editor's cursor. Outside any block, that is at first the first change, or the entry. */
  showLine(line: number): void {
    const sentAt = this.sentLines.indexOf(line);
    this.sentLines = sentAt < 0 ? [] : this.sentLines.slice(sentAt + 1);
    if (sentAt >= 0) return;
    const found = this.graph.blocks.findIndex(({ place }) => holds(place, line));
    if (found < 0 && this.selected >= 0) return;
    const index = found >= 0 ? found : (this.nextChange() ?? this.entry);
    this.select(
      index,
      this.picture.blocks[index]?.rows.findLast(({ place }) => place?.start.line === line),
    );
  }

  private get entry(): number {
    return Math.max(
      0,
      this.graph.blocks.findIndex(({ isReachable }) => isReachable),
    );
  }

  private toolbar(): HTMLElement {
    const { name, origin, caveat, blocks, isDiff } = this.graph;
    const button = (label: string, key: string, title = label): HTMLElement => {
      const attributes = { id: `key-${key}`, title: `${title} (${key.toUpperCase()})`, 'aria-label': title };
      const made = element('button', attributes, [label]);
      made.addEventListener('click', () => this.keys[key]?.());
      return made;
    };
    const counts = (['added', 'removed', 'changed'] as const).map((kind) => {
      const { length } = blocks.filter(({ change }) => change === kind);
      return isDiff && element('span', { class: `count ${kind}` }, [`${length} ${kind}`]);
    });
    return element('header', {}, [
      element('h1', {}, [name]),
      element('span', {}, [origin]),
      ...(caveat ? [element('span', { class: 'caveat' }, [caveat])] : []),
      element('span', {}, [blocks.length === 1 ? '1 block' : `${blocks.length} blocks`]),
      ...counts,
      element('span', { class: 'buttons' }, [
        isDiff && button('Next change', 'n'),
        button('Shader line', 's', "Go to the shader's line"),
        button('−', '-', 'Zoom out'),
        button('+', '+', 'Zoom in'),
        button('Fit', 'f'),
      ]),
    ]);
  }

  private onClick({ target, detail }: MouseEvent): void {
    const clicked = target instanceof Element ? target.closest<HTMLElement>('.block') : null;
    if (!clicked) return;
    const index = Number(clicked.dataset.index);
    const row = this.picture.blocks[index]?.rows.find((each) => each.element === target);
    if (row?.target !== undefined) return this.goTo(row.target);
    this.select(index, row);
    this.send(detail > 1 ? 'open' : 'select');
  }

  private goTo(index: number | undefined): void {
    if (index === undefined || !this.graph.blocks[index]) return;
    this.select(index);
    this.send('select');
  }

  private send(kind: Action['kind']): void {
    const place = this.selectedRow?.place ?? this.graph.blocks[this.selected]?.place;
    if (place && kind !== 'shader') this.sentLines.push(place.start.line);
    // A block that only the other side of a diff has is nowhere in this document.
    if (place || kind === 'open') this.act({ kind, place: place ?? this.graph.place });
  }

  private select(index: number, row?: DrawnBlock['rows'][number]): void {
    const mark = (isSelected: boolean): void => {
      const block = this.picture.blocks[this.selected];
      block?.element.setAttribute('aria-selected', String(isSelected));
      for (const part of [...(block?.edges ?? []), this.selectedRow?.element])
        part?.classList.toggle('selected', isSelected);
    };
    mark(false);
    this.selected = index;
    this.selectedRow = row;
    mark(true);
    const block = this.picture.blocks[index];
    if (!block) return;
    this.viewport.element.setAttribute('aria-activedescendant', block.element.id);
    this.viewport.reveal(block.box);
  }

  /** The far ends of the selected block's edges, those that close loops last. */
  private neighbours(near: 'from' | 'to', far: 'from' | 'to'): number[] {
    const edges = this.graph.edges.filter((edge) => edge[near] === this.selected && edge[far] !== this.selected);
    return edges.sort((a, b) => Number(a.isBack) - Number(b.isBack)).map((edge) => edge[far]);
  }

  private walkDown(): void {
    const [next] = this.neighbours('from', 'to');
    if (next !== undefined && next > this.selected) this.cameFrom.set(next, this.selected);
    this.goTo(next);
  }

  /** To the next successor of the block above, in the order in which they are drawn. */
  private walkSideways(step: number): void {
    const parent = this.cameFrom.get(this.selected) ?? this.neighbours('to', 'from')[0];
    const centreOf = (index: number): number => {
      const { x = 0, width = 0 } = this.picture.blocks[index]?.box ?? {};
      return x + width / 2;
    };
    const siblings = this.graph.edges.flatMap(({ from, to }) => (from === parent ? to : []));
    siblings.sort((a, b) => centreOf(a) - centreOf(b));
    const next = siblings.at((siblings.indexOf(this.selected) + step) % siblings.length);
    if (next !== undefined && parent !== undefined) this.cameFrom.set(next, parent);
    this.goTo(next);
  }

  private nextChange(): number | undefined {
    const changed = this.graph.blocks.flatMap(({ change }, index) => (change ? index : []));
    return changed.find((index) => index > this.selected) ?? changed[0];
  }
}

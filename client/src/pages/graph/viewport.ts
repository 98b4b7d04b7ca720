/** Scrolls, drags and zooms the picture of a graph. */
import { element } from '../frame';
import type { Picture } from './draw';
import type { Box } from './layout';

const MIN_ZOOM = 0.02;
const MAX_ZOOM = 3;
/** A graph opens no smaller than this, so that its code can be read. */
const READABLE_ZOOM = 0.7;
const MARGIN = 24;

export class Viewport {
  readonly element: HTMLElement;
  /** Has the size of the zoomed picture, which a transform alone would not give the scroll bars. */
  private readonly extent: HTMLElement;
  private zoom = 1;
  private scroll = { left: 0, top: 0 };

  constructor(private readonly picture: Picture) {
    this.extent = element('div', { class: 'extent' }, [picture.canvas]);
    const attributes = { id: 'viewport', tabindex: 0, role: 'listbox', 'aria-label': 'The blocks of the function' };
    this.element = element('div', attributes, [this.extent]);
    this.element.addEventListener('wheel', (event) => this.onWheel(event), { passive: false });
    this.element.addEventListener('pointermove', ({ buttons, movementX, movementY, target }) => {
      const isOnBackground = target instanceof Element && !target.closest('.block');
      if (buttons === 1 && isOnBackground) this.element.scrollBy(-movementX, -movementY);
    });
  }

  /** An element forgets how far it is scrolled when it is moved to another parent. */
  saveScroll(): void {
    this.scroll = { left: this.element.scrollLeft, top: this.element.scrollTop };
  }

  restoreScroll(): void {
    this.element.scrollTo(this.scroll);
  }

  open(): void {
    this.setZoom(Math.max(READABLE_ZOOM, Math.min(1, this.element.clientWidth / this.picture.width)));
  }

  fit(): void {
    const { clientWidth, clientHeight } = this.element;
    this.setZoom(Math.min(1, clientWidth / this.picture.width, clientHeight / this.picture.height));
  }

  /** Keeps the point `x`, `y` of the viewport over the same part of the picture. */
  zoomBy(factor: number, x = this.element.clientWidth / 2, y = this.element.clientHeight / 2): void {
    const { scrollLeft, scrollTop } = this.element;
    const before = this.zoom;
    this.setZoom(before * factor);
    const ratio = this.zoom / before;
    this.element.scrollTo((scrollLeft + x) * ratio - x, (scrollTop + y) * ratio - y);
  }

  setZoom(zoom: number): void {
    const { canvas, width, height } = this.picture;
    this.zoom = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, zoom));
    canvas.style.transform = `scale(${this.zoom})`;
    Object.assign(this.extent.style, { width: `${width * this.zoom}px`, height: `${height * this.zoom}px` });
  }

  /** Centres `box`, unless all of it can be seen already. */
  reveal(box: Box): void {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.element;
    const scrollFor = (start: number, length: number, scroll: number, visible: number): number => {
      if (start >= scroll && start + length <= scroll + visible) return scroll;
      return start - Math.max(MARGIN, (visible - length) / 2);
    };
    const { zoom } = this;
    this.element.scrollTo(
      scrollFor(box.x * zoom, box.width * zoom, scrollLeft, clientWidth),
      scrollFor(box.y * zoom, box.height * zoom, scrollTop, clientHeight),
    );
  }

  private onWheel(event: WheelEvent): void {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = this.element.getBoundingClientRect();
    this.zoomBy(Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
  }
}

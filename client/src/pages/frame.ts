/** The side of a page that runs in the webview. Text from a file only ever becomes text nodes and attribute values. */
import type { FromPage, ToPage } from './messages';

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

export type Child = Node | string | false | undefined;
type Attributes = Readonly<Record<string, string | number | undefined>>;

function filled<E extends Element>(made: E, attributes: Attributes, children: readonly Child[]): E {
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) made.setAttribute(name, String(value));
  for (const child of children) if (child) made.append(child);
  return made;
}

/** The security policy ignores a `style` attribute: set the element's `style` property. */
export const element = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  children: readonly Child[] = [],
): HTMLElementTagNameMap[Tag] => filled(document.createElement(tag), attributes, children);

export const svgElement = <Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  children: readonly Child[] = [],
): SVGElementTagNameMap[Tag] =>
  filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** Draws each content that the extension sends. An element with an `id` keeps the focus across redraws. */
export function startPage<Content, Action>(draw: (content: Content, act: (action: Action) => void) => Child[]): void {
  const editor = acquireVsCodeApi();
  const send = (message: FromPage<Action>): void => editor.postMessage(message);
  window.addEventListener('message', ({ data }: MessageEvent<ToPage<Content>>) => {
    const focused = document.hasFocus() ? document.activeElement?.id : undefined;
    const children =
      data.kind === 'content'
        ? draw(data.content, (action) => send({ kind: 'action', action }))
        : [element('p', { role: 'alert' }, [data.message])];
    document.querySelector('main')?.replaceWith(element('main', {}, children));
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  });
  // VS Code gives the focus back to the page, and not to the element that had it.
  let lastFocused = '';
  document.addEventListener('focusin', () => (lastFocused = document.activeElement?.id || lastFocused));
  window.addEventListener('focus', () =>
    setTimeout(() => {
      if (document.activeElement === document.body)
        document.getElementById(lastFocused)?.focus({ preventScroll: true });
    }),
  );
  send({ kind: 'ready' });
}

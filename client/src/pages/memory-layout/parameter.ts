/** One parameter's section: its binding, its bytes on each target, and a table of its fields. */
import type { Range } from 'vscode-languageclient';
import type { FieldRow, ParameterLayout, TargetLayout } from '../../../../server/src/protocol/layout';
import { element, type Child } from '../frame';
import type { Act } from './action';
import { byteMap, colourOf } from './byte-map';

export interface Section {
  /** Unique on the page, and the same after a redraw. */
  readonly id: string;
  readonly parameter: ParameterLayout;
  readonly targets: readonly string[];
  readonly act: Act;
}

export function button(id: string, label: string, text: string, onClick: () => void): HTMLElement {
  const made = element('button', { id, type: 'button', title: label, 'aria-label': label }, [text]);
  made.addEventListener('click', onClick);
  return made;
}

/** A name that goes to its place in the IR, if it has one. */
export function nameLink(id: string, text: string, range: Range | undefined, act: Act): HTMLElement {
  if (!range) return element('code', {}, [text]);
  const link = button(id, `Go to ${text} in the IR`, text, () => act({ kind: 'reveal', range }));
  link.classList.add('name');
  return link;
}

export function verdictOf({ differs, layouts }: ParameterLayout): HTMLElement | undefined {
  const present = layouts.filter((layout) => layout !== null);
  if (differs) return element('span', { class: 'differs' }, ['≠ differs']);
  if (present.some(({ kind }) => kind === 'unknown')) return element('span', { class: 'muted' }, ['? unknown']);
  return present.length > 1 ? element('span', { class: 'muted' }, ['= same offsets']) : undefined;
}

export function parameterSection(section: Section): HTMLElement {
  const { id, parameter, targets, act } = section;
  const { label, kind, range, binding, layouts, fields } = parameter;
  const facts = [label.startsWith('(') ? undefined : kind, binding].filter(Boolean).join(' · ');
  const heading = element('h2', {}, [
    nameLink(`${id}-name`, label, range, act),
    element('span', { class: 'muted' }, [facts]),
    verdictOf(parameter),
  ]);
  const columns = targets.map((target, at) => column(section, target, layouts[at] ?? null));
  const hasTable = fields.some(({ path, places }) => path || places.some((place) => place?.spacing));
  const made = element('section', { id }, [
    heading,
    element('div', { class: 'columns' }, columns),
    hasTable && fieldTable(section),
  ]);
  linkFields(made, section);
  return made;
}

function column({ id, parameter, act }: Section, target: string, layout: TargetLayout | null): HTMLElement {
  const name = element('strong', {}, [target]);
  if (layout?.kind !== 'known') {
    const why = layout ? `Unknown: ${layout.reason}.` : 'It takes no bytes here.';
    return element('div', {}, [element('h3', {}, [name]), element('p', { class: 'muted' }, [why])]);
  }
  const { rule, size, stride, caveats } = layout;
  const extent = stride === undefined ? `${size} bytes` : `stride ${stride}`;
  const copy = button(`${id}-copy-${target}`, `Copy ${parameter.label} as a C++ struct for ${target}`, 'Copy C++', () =>
    act({ kind: 'copy', parameter: parameter.label, occurrence: parameter.occurrence, target }),
  );
  return element('div', {}, [
    element('h3', {}, [name, element('span', {}, [`${rule} · ${extent}`]), size > 0 && copy]),
    ...caveats.map((caveat) => element('p', { class: 'caveat' }, [caveat])),
    byteMap(parameter, layout),
  ]);
}

function fieldTable(section: Section): HTMLElement {
  const headings = ['Field', 'Type', ...section.targets].map((text) => element('th', { scope: 'col' }, [text]));
  const rows = section.parameter.fields.map((field, at) => fieldRow(section, field, at));
  return element('table', { 'aria-label': `Offset and size of each field of ${section.parameter.label}` }, [
    element('thead', {}, [element('tr', {}, headings)]),
    element('tbody', {}, rows),
  ]);
}

function fieldRow(
  { id, act }: Section,
  { path, depth, type, range, moves, places }: FieldRow,
  at: number,
): HTMLElement {
  const name = element('th', { scope: 'row' }, [
    element('span', { class: `swatch ${colourOf(at)}` }),
    nameLink(`${id}-field-${at}`, path || '(element)', range, act),
    moves && element('span', { class: 'differs', title: 'It moves', 'aria-label': 'moves' }, [' ≠']),
  ]);
  name.style.paddingLeft = `${Math.min(depth, 8)}em`;
  const cells = places.map((place) => element('td', { class: moves ? 'place moves' : 'place' }, placeText(place)));
  return element('tr', { 'data-field': at }, [name, element('td', { class: 'type' }, [type]), ...cells]);
}

function placeText(place: FieldRow['places'][number]): Child[] {
  if (!place) return ['–'];
  const details = [`${place.size} B`, place.spacing].filter(Boolean).join(', ');
  return [element('b', {}, [`at ${place.offset}`]), element('span', { class: 'muted' }, [` · ${details}`])];
}

/** Pointing at a field, or focusing its row, outlines it on every target. A click on its bytes goes to the IR. */
function linkFields(root: HTMLElement, { parameter, act }: Section): void {
  const fieldAt = ({ target }: Event): string | undefined =>
    target instanceof Element ? target.closest<HTMLElement>('[data-field]')?.dataset.field : undefined;
  function outline(field: string | undefined): void {
    for (const each of root.querySelectorAll('.current')) each.classList.remove('current');
    for (const each of root.querySelectorAll(`[data-field="${field}"]`)) each.classList.add('current');
  }
  for (const type of ['mouseover', 'focusin']) root.addEventListener(type, (event) => outline(fieldAt(event)));
  for (const type of ['mouseleave', 'focusout']) root.addEventListener(type, () => outline(undefined));
  root.querySelector('.columns')?.addEventListener('click', (event) => {
    const field = fieldAt(event);
    const range = field === undefined ? undefined : (parameter.fields[Number(field)]?.range ?? parameter.range);
    if (range) act({ kind: 'reveal', range });
  });
}

/** The memory layout page. It draws what the server sends. */
import type { MemoryLayout, ParameterLayout } from '../../../../server/src/protocol/layout';
import { element, startPage, type Child } from '../frame';
import type { Act, Action } from './action';
import { button, nameLink, parameterSection, verdictOf } from './parameter';
import './style.css';

const sectionId = (at: number): string => `parameter-${at}`;

const hasBytes = ({ layouts }: ParameterLayout): boolean => layouts.some((layout) => layout !== null);

function targetPicker({ targets, allTargets }: MemoryLayout, act: Act): HTMLElement {
  const boxes = allTargets.map((name) => {
    const box = element('input', { id: `target-${name}`, type: 'checkbox' });
    box.checked = targets.includes(name);
    box.disabled = name === targets[0];
    box.addEventListener('change', () => {
      const others = targets.filter((each) => each !== name);
      act({ kind: 'compare', targets: box.checked ? [...others, name] : others });
    });
    return element('label', { title: box.disabled ? "The file's target" : undefined }, [box, name]);
  });
  return element('fieldset', {}, [element('legend', {}, ['Compare']), ...boxes]);
}

function overview({ parameters, targets }: MemoryLayout, act: Act): Child[] {
  const rows = parameters.map((parameter, at) => {
    const { label, kind, range, binding, bindingReason } = parameter;
    const show = (): void => {
      document.getElementById(sectionId(at))?.scrollIntoView();
      document.querySelector<HTMLElement>(`#${sectionId(at)} button`)?.focus();
    };
    return element('tr', {}, [
      element('th', { scope: 'row' }, [nameLink(`overview-${at}`, label, range, act)]),
      element('td', {}, [kind]),
      element('td', {}, [binding ?? (bindingReason ? '?' : '')]),
      element('td', {}, [verdictOf(parameter)]),
      element('td', {}, [hasBytes(parameter) && button(`show-${at}`, `Show the bytes of ${label}`, 'Bytes ↓', show)]),
    ]);
  });
  const headings = ['Parameter', 'Kind', `Binding on ${targets[0]}`, 'Layout', ''];
  const reasons = new Set(parameters.flatMap(({ bindingReason }) => bindingReason ?? []));
  const head = headings.map((text) => element('th', { scope: 'col' }, [text]));
  return [
    element('table', { class: 'overview' }, [
      element('thead', {}, [element('tr', {}, head)]),
      element('tbody', {}, rows),
    ]),
    ...[...reasons].map((reason) => element('p', { class: 'muted' }, [`? The binding is unknown: ${reason}.`])),
  ];
}

function draw(layout: MemoryLayout, act: Act): Child[] {
  const { subject, parameters, targets } = layout;
  const header = element('header', {}, [targetPicker(layout, act), element('p', { class: 'muted' }, [subject])]);
  if (parameters.length === 0) return [header, element('p', {}, ['There is no parameter here that the host binds.'])];
  const sections = parameters.map(
    (parameter, at) => hasBytes(parameter) && parameterSection({ id: sectionId(at), parameter, targets, act }),
  );
  return [header, ...overview(layout, act), ...sections];
}

const STEPS: Readonly<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 };

/** The arrow keys go from name to name, which Tab does too, but by way of every other button. */
document.addEventListener('keydown', (event) => {
  const names: Element[] = [...document.querySelectorAll('button.name')];
  const at = document.activeElement ? names.indexOf(document.activeElement) : -1;
  const step = STEPS[event.key];
  const next = at >= 0 && step ? names[at + step] : undefined;
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
});

startPage<MemoryLayout, Action>(draw);

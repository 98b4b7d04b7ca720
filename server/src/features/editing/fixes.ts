/** What quick fixes are made of. */
import type { Span } from '../../base/diagnostic';
import type { SnapshotModel } from '../model/snapshot-model';

export interface Fix {
  readonly title: string;
  readonly edits: readonly { readonly span: Span; readonly text: string }[];
}

export const insertion = (at: number, text: string): Fix['edits'][number] => ({ span: { start: at, end: at }, text });

export function freshName({ tree }: SnapshotModel, wish: string, alsoTaken = new Set<string>()): string {
  let name = wish;
  for (let count = 1; tree.globals.has(name) || tree.locals.has(name) || alsoTaken.has(name); count++)
    name = wish + count;
  alsoTaken.add(name);
  return name;
}

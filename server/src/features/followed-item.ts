/** The function or type that "Follow Through Passes" is about: the one named at the cursor, or around it. */
import type { Position } from 'vscode-languageserver';
import type { Selector } from '../diff/align';
import { displayName } from '../ir/describe';
import { innermostResult, linkageOf, type Value } from '../ir/value';
import type { Analysis } from './analysis';
import { symbolAt } from './cursor';

const FOLLOWED = new Set(['func', 'struct', 'class', 'interface', 'witness_table', 'global_var', 'global_param']);

export function followedAt(analysis: Analysis, position: Position): Selector | undefined {
  const offset = analysis.offsetAt(position);
  const { tree, views } = analysis.modelAt(offset);
  const item = tree.itemAt(offset);
  const around = item && views.of(item, item.root);
  const selectorOf = (global: Value | undefined): Selector | undefined => {
    if (!global || global.parent || !FOLLOWED.has(innermostResult(global).op)) return undefined;
    const [name, linkage] = [displayName(global), linkageOf(innermostResult(global))];
    // A bare number names something else in every other snapshot.
    return linkage || !/^%\d/.test(name) ? { name, linkage } : undefined;
  };
  return selectorOf(symbolAt(analysis, position)?.value) ?? selectorOf(around);
}

/** Reads a snapshot to be compared. Nothing in its text is lost but comments, layout and, unless asked for, debug information. */
import { LIMITS } from '../base/limits';
import { Refusal } from '../base/refusal';
import { grouped } from '../base/text';
import type { Module } from '../ir/module';
import { readFast } from '../ir/text/fast-reader';
import { readModule } from '../ir/text/reader';
import { parseItems, type Item } from '../syntax/snapshot-tree';
import { stripDebugInfo } from './strip-debug';
import { brokenStatements, quoteBrokenStatements } from './unparsed';

export interface DiffOptions {
  /** Compare debug instructions too. */
  readonly debugInfo?: boolean;
}

/** Origins count from the start of `text`. */
export function readForDiff(text: string, { debugInfo = false }: DiffOptions = {}): Module {
  if (text.length > LIMITS.snapshotCharacters) {
    throw new Refusal(`A snapshot has over ${grouped(LIMITS.snapshotCharacters)} characters, which is the limit.`);
  }
  const module = readFast(text, 0) ?? readWithErrors(text);
  if (!debugInfo) stripDebugInfo(module);
  return module;
}

function readWithErrors(text: string): Module {
  const broken: string[][] = [];
  function* items(): Generator<Item> {
    let previous: Item | undefined;
    for (const item of parseItems(text, { start: 0, end: text.length })) {
      if (previous) broken.push(brokenStatements(previous, text.slice(previous.offset, item.offset)));
      previous = item;
      yield item;
    }
    if (previous) broken.push(brokenStatements(previous, text.slice(previous.offset)));
  }
  const { module } = readModule(items());
  quoteBrokenStatements(module, broken);
  return module;
}

/** A snapshot's text as IR, by the quickest reader that can take it. */
import { readFast } from '../ir/text/fast-reader';
import { readModule, type Reading } from '../ir/text/reader';
import { isTooLarge } from '../syntax/snapshot-tree';
import { bodyOf, type ParsedExcerpt } from './excerpt';

export function readSnapshot(snapshot: ParsedExcerpt): Reading {
  const module = isTooLarge(bodyOf(snapshot)) ? undefined : readFast(snapshot.text, snapshot.offset);
  return module ? { module, isClean: module.knowsAllOpcodes } : readModule(snapshot.items());
}

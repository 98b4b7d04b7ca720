/** A snapshot's text as IR, by the quickest reader that can take it. */
import type { Diagnostic } from '../base/diagnostic';
import { Module } from '../ir/module';
import { readFast } from '../ir/text/fast-reader';
import { readModule, type Reading } from '../ir/text/reader';
import { isTooLarge } from '../syntax/snapshot-tree';
import { checkExcerpt } from './check/text-checks';
import { bodyOf, type ParsedExcerpt } from './excerpt';

/** Up to this length, a reading that fails costs little, so undefined names are not counted ahead of it. */
const READ_UNCOUNTED = 4 * 1024 * 1024;

function tryFast(snapshot: ParsedExcerpt): Module | undefined {
  const { text, offset } = snapshot;
  const isRefused = isTooLarge(bodyOf(snapshot)) || (text.length > READ_UNCOUNTED && snapshot.lacksTooMuch);
  return isRefused ? undefined : readFast(text, offset);
}

export function readSnapshot(snapshot: ParsedExcerpt): Reading {
  const module = tryFast(snapshot);
  if (module) return { module, isClean: module.knowsAllOpcodes };
  return snapshot.lacksTooMuch ? { module: new Module(), isClean: false } : readModule(snapshot.items());
}

/** Syntax errors and faults of names. A clean snapshot has none, which is quicker to see without a syntax tree. */
export function textDiagnosticsOf(snapshot: ParsedExcerpt): Diagnostic[] {
  return !snapshot.unclosed && tryFast(snapshot)?.knowsAllOpcodes ? [] : checkExcerpt(snapshot);
}

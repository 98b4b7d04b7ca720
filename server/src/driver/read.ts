/** A snapshot's text as IR, by the quickest reader that can take it. */
import type { Diagnostic } from '../base/diagnostic';
import type { Module } from '../ir/module';
import { readFast } from '../ir/text/fast-reader';
import { readModule, type Reading } from '../ir/text/reader';
import { isTooLarge } from '../syntax/snapshot-tree';
import { checkExcerpt } from './check/text-checks';
import { bodyOf, parseExcerpt, type Excerpt, type ParsedExcerpt } from './excerpt';

const tryFast = (snapshot: ParsedExcerpt): Module | undefined =>
  isTooLarge(bodyOf(snapshot)) ? undefined : readFast(snapshot.text, snapshot.offset);

export function readSnapshot(snapshot: ParsedExcerpt): Reading {
  const module = tryFast(snapshot);
  return module ? { module, isClean: module.knowsAllOpcodes } : readModule(snapshot.items());
}

/** Syntax errors and faults of names. A clean snapshot has none, which is quicker to see without a syntax tree. */
export function textDiagnosticsOf(snapshot: ParsedExcerpt): Diagnostic[] {
  return !snapshot.unclosed && tryFast(snapshot)?.knowsAllOpcodes ? [] : checkExcerpt(snapshot);
}

export const faultsOfOrigin = ({ origin }: Excerpt): Diagnostic[] =>
  origin ? textDiagnosticsOf(parseExcerpt(origin)) : [];

/** As one has that is cut off within a function. */
export const hasSyntaxErrors = (snapshot: ParsedExcerpt): boolean =>
  !tryFast(snapshot) && snapshot.tree.items.some(({ isBroken }) => isBroken);

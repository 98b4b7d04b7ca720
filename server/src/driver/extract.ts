/** One function with all that it needs, as a file of its own. It is what goes into a bug report. */
import { Refusal } from '../base/refusal';
import { abbreviate, didYouMean, listed, nearest, oneLine } from '../base/text';
import { Builder } from '../ir/builder';
import { displayName } from '../ir/describe';
import { linkageNameOf } from '../ir/evaluate/linkage';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { Op } from '../ir/opcodes';
import { printModule } from '../ir/text/printer';
import { extract } from '../ir/transform/extract';
import type { RecordedIds } from '../ir/transform/recorded-ids';
import { declaredIdOf } from '../ir/types';
import { innermostResult } from '../ir/value';
import { directiveKeeping, type ChosenTarget } from '../target/target';
import { parseExcerpt, type Excerpt, type ParsedExcerpt } from './excerpt';
import { readSnapshot } from './read';
import { gatherIdEvidence } from './recorded-ids';

export interface ExtractRequest {
  readonly snapshot: Excerpt;
  readonly chosen: ChosenTarget;
  /** A `%name`, or the name in the shader's source. */
  readonly function: string;
}

export interface Extract {
  /** The function's name in the shader's source. */
  readonly label: string;
  readonly text: string;
  /** What it uses and the snapshot does not define, as when that is a fragment. */
  readonly undefinedNames: readonly string[];
}

const MAX_LISTED = 6;

export function extractFunction(request: ExtractRequest): Extract {
  const snapshot = parseExcerpt(request.snapshot);
  const { module, isClean } = readSnapshot(snapshot);
  const root = functionNamed(module, request.function);
  const label = displayName(root);
  const { recorded } = gatherIdEvidence(module, snapshot);
  if (recorded) pinIds(module, recorded);
  const undefinedNames = extract(module, root);
  if (!isClean) refuseBrokenText(module, snapshot);

  const { text } = printModule(module);
  // The label tells a reader, and `slir check`, at what stage of a compilation this is.
  const body = snapshot.label === undefined ? `${text}\n` : `### ${snapshot.label}:\n${text}\n###\n`;
  return { label, text: directiveKeeping(request.chosen) + body, undefinedNames };
}

/** A generic function is named by its generic, or by the function inside it. */
function functionNamed(module: Module, name: string): Inst {
  const functions = module.globals.filter((global) => innermostResult(global).op === Op.func);
  const having = (wanted: string): Inst[] =>
    functions.filter((func) => func.name === wanted || innermostResult(func).name === wanted);
  const bySource = functions.filter((func) => displayName(func) === name);
  const [only, ...others] = [having(name), bySource, having(`%${name}`)].find(({ length }) => length > 0) ?? [];
  if (only && others.length === 0) return only;

  const shown = oneLine(abbreviate(name, 80));
  if (only) {
    const names = [only, ...others].slice(0, MAX_LISTED).map((func) => abbreviate(func.name ?? '_', 80));
    throw new Refusal(`${shown} could be ${listed(names, 'or')}. Name one of them.`);
  }
  const names = functions.map((func) => (name.startsWith('%') ? (func.name ?? '') : displayName(func)));
  throw new Refusal(`There is no function ${shown} in this snapshot.${didYouMean(nearest(name, names, 2))}`);
}

/** The extract has no later snapshot to take its IDs from. */
function pinIds(module: Module, recorded: RecordedIds): void {
  for (const table of module.globals) {
    if (table.op !== Op.witness_table && table.op !== Op.specialize) continue;
    const named = table.op === Op.specialize ? module.intern(Op.specialize, table.operands) : table;
    const id = recorded.ids.get(linkageNameOf(named) ?? '');
    if (id === undefined || declaredIdOf(table) !== undefined) continue;
    Builder.atTop(module, table.origin).decorate(table, Op.SequentialIDDecoration, [module.integer(id, Op.UInt)]);
  }
}

/** The text that a syntax error skips is not in the IR, so the extract would silently lack it. */
function refuseBrokenText(module: Module, { tree }: ParsedExcerpt): void {
  for (const global of module.globals) {
    const [error] = (global.origin && tree.itemBefore(global.origin.start)?.errors) ?? [];
    if (error) throw new Refusal(`${displayName(global)} cannot be extracted as it is written: ${error.message}`);
  }
}

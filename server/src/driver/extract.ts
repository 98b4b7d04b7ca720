/** One function with all that it needs, as a file of its own. It is what goes into a bug report. */
import { groupBy } from '../base/collections';
import { Refusal } from '../base/refusal';
import { abbreviate, didYouMean, listed, nearest, oneLine } from '../base/text';
import { Builder } from '../ir/builder';
import { displayName } from '../ir/describe';
import { linkageNameOf } from '../ir/evaluate/linkage';
import type { Inst } from '../ir/inst';
import type { Module } from '../ir/module';
import { is, Op } from '../ir/opcodes';
import { printModule } from '../ir/text/printer';
import { declareId } from '../ir/transform/declare-id';
import { extract } from '../ir/transform/extract';
import type { RecordedIds } from '../ir/transform/recorded-ids';
import { interfaceOfTable, isLoweredInterface } from '../ir/types';
import { innermostResult } from '../ir/value';
import { hasExterns, MAY_BE_REPLACED } from '../layout/link-time';
import { SPECIALIZATION } from '../passes/pipeline';
import { isUnlinked } from '../syntax/snapshot-index';
import { directiveKeeping } from '../target/directives';
import type { ChosenTarget } from '../target/target';
import { parseExcerpt, type Excerpt, type ParsedExcerpt } from './excerpt';
import { capacityIn, implementationIn, implementationsIn, type Facts } from './facts';
import { doubtsOfTables, lower } from './lowering';
import { readSnapshot } from './read';
import { gatherIdEvidence } from './recorded-ids';

export interface ExtractRequest {
  readonly snapshot: Excerpt;
  readonly chosen: ChosenTarget;
  /** A `%name`, or the name in the shader's source. */
  readonly function: string;
  /** `snapshot` is the text of a preview or a step. */
  readonly isLowered?: boolean;
}

export interface Extract {
  /** The function's name in the shader's source. */
  readonly label: string;
  readonly text: string;
  /** What it uses and the snapshot does not define, as when that is a fragment. */
  readonly undefinedNames: readonly string[];
  /** Why it may lack tables, which nothing names. `text` says so too. */
  readonly caveat?: string;
}

const MAY_LACK_TABLES =
  'The snapshot that this is from is partial or has errors. The shader may have more implementations, and other sizes and IDs.';

const MAX_LISTED = 6;

export function extractFunction(request: ExtractRequest): Extract {
  const snapshot = parseExcerpt(request.snapshot);
  const { module, isClean } = readSnapshot(snapshot);
  const root = functionNamed(module, request.function);
  const label = displayName(root);
  const { recorded } = gatherIdEvidence(module, snapshot);
  if (recorded) pinRecordedIds(module, recorded);
  const configuration = { target: request.chosen.target, dispatch: 'switch' } as const;
  const { facts } = lower(snapshot, configuration, { passes: SPECIALIZATION, verifies: false });
  const interfaces = facts ? numbersOfInterfaces(module, facts) : [];
  // With no live table at all, a function that takes the interface could not be run.
  const tables = interfaces.flatMap(({ liveCount, tables }) => (liveCount > 0 ? tables : []));
  const deadTables = new Set(tables.flatMap(({ table, id }) => (id === undefined ? table : [])));
  const undefinedNames = extract(module, root, deadTables);
  for (const numbers of interfaces) if (!numbers.iface.removed) keepNumbers(module, numbers);
  if (!isClean) refuseBrokenText(module, snapshot);

  const { text } = printModule(module);
  // The label tells a reader, and `slir check`, at what stage of a compilation this is.
  const stage = snapshot.label ?? snapshot.origin?.label;
  const body = stage === undefined ? `${text}\n` : `### ${stage}:\n${text}\n###\n`;
  const caveat = doubtsOfTables(module, facts).length > 0 ? MAY_LACK_TABLES : undefined;
  const remarks = [request.isLowered ? remarksOnLowering(request) : [], caveat ?? []].flat();
  const heading = directiveKeeping(request.chosen) + remarks.map((remark) => `// ${remark}\n`).join('');
  return { label, text: heading + body, undefinedNames, ...(caveat && { caveat }) };
}

/** What the lowered text no longer shows. */
function remarksOnLowering({ snapshot: { origin }, chosen }: ExtractRequest): string[] {
  const tookDefaults = origin && isUnlinked(origin) && hasExterns(readSnapshot(parseExcerpt(origin)).module);
  return [
    `This is not what slangc printed. Slang IR lowered it for ${chosen.target.name}, so its types may be wrong for another target.`,
    ...(tookDefaults ? [MAY_BE_REPLACED] : []),
  ];
}

/** A generic function is named by its generic, or by the function inside it. */
function functionNamed(module: Module, name: string): Inst {
  const functions = module.globals.filter((global) => innermostResult(global).op === Op.func);
  const tests: ((func: Inst) => boolean)[] = [
    (func) => func.name === name,
    (func) => innermostResult(func).name === name,
    (func) => displayName(func) === name,
    (func) => func.name === `%${name}`,
  ];
  const [only, ...others] = tests.map((test) => functions.filter(test)).find(({ length }) => length > 0) ?? [];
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
function pinRecordedIds(module: Module, recorded: RecordedIds): void {
  for (const table of module.globals) {
    if (!is(table, Op.witness_table, Op.specialize)) continue;
    const named = table.op === Op.specialize ? module.intern(Op.specialize, table.operands) : table;
    declareId(module, table, recorded.ids.get(linkageNameOf(named) ?? ''));
  }
}

/** What follows, in the whole snapshot, from the set of an interface's tables. */
interface Numbers {
  readonly iface: Inst;
  readonly inferredSize: number | undefined;
  readonly liveCount: number;
  readonly tables: readonly { readonly table: Inst; readonly id?: number; readonly size?: number }[];
}

function numbersOfInterfaces(module: Module, facts: Facts): Numbers[] {
  const tables = groupBy(
    module.globals.filter(({ op }) => op === Op.witness_table),
    (table) => interfaceOfTable(table),
  );
  return module.globals.filter(isLoweredInterface).map((iface) => {
    const capacity = capacityIn(facts, iface);
    return {
      iface,
      inferredSize: capacity?.kind === 'capacity' && capacity.source === 'inferred' ? capacity.bytes : undefined,
      liveCount: implementationsIn(facts, iface)?.filter(({ id }) => id !== undefined).length ?? 0,
      tables: (tables.get(iface) ?? []).map((table) => ({ ...implementationIn(facts, table), table })),
    };
  });
}

/** Where another set of tables would change a size or an ID, the extract declares it. */
function keepNumbers(module: Module, { iface, inferredSize, liveCount, tables }: Numbers): void {
  const kept = tables.filter(({ table }) => !table.removed);
  if (kept.length === liveCount && kept.every(({ id }) => id !== undefined)) return;
  for (const { table, id } of kept) declareId(module, table, id);
  if (inferredSize !== undefined && kept.every(({ size = 0 }) => size < inferredSize))
    Builder.atTop(module, iface.origin).decorate(iface, Op.AnyValueSize, [module.integer(inferredSize)]);
}

/** The text that a syntax error skips is not in the IR, so the extract would silently lack it. */
function refuseBrokenText(module: Module, { tree }: ParsedExcerpt): void {
  for (const global of module.globals) {
    const item = global.origin && tree.itemBefore(global.origin.start);
    if (!item?.isBroken) continue;
    const fault = item.errors[0]?.message ?? 'It has a syntax error.';
    throw new Refusal(`${displayName(global)} cannot be extracted as it is written: ${fault}`);
  }
}

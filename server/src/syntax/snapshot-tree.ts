/** One parsed snapshot: its items and the index of its names. An edit reparses only the items it touches. */
import { countUpTo } from '../base/collections';
import { shift, type Diagnostic, type Span } from '../base/diagnostic';
import { LIMITS } from '../base/limits';
import { Parser } from './parser';
import { bind, type Bindings } from './scopes';
import { isNamed, NONE, Statement, type ParsedItem, type Reference } from './tree';

/** The decoration in which a reprinted item quotes a statement that has a syntax error. */
export const UNPARSED = 'unparsed';

const UNPARSED_MARK = Object.assign(new Statement(0, undefined), { mnemonic: UNPARSED });

/** For IR, in which a broken struct would otherwise get the size of the fields that could be read. */
export const markedDecorations = ({ decorations, mayLackFields }: Statement): readonly Statement[] =>
  mayLackFields ? [...decorations, UNPARSED_MARK] : decorations;

export class Item {
  private readonly parsed: Statement;
  private decorate: ParsedItem['decorate'];
  private knownErrors: readonly Diagnostic[];
  private finish: ParsedItem['finish'];
  private bound: Bindings | undefined = undefined;

  constructor(
    /** Where the item starts in the file. An edit before the item changes only this. */
    public offset: number,
    { root, errors, decorate, finish }: ParsedItem,
  ) {
    this.parsed = root;
    this.decorate = decorate;
    this.knownErrors = errors;
    this.finish = finish;
  }

  /** The name that it defines, if any. */
  get name(): string | undefined {
    return isNamed(this.parsed) ? this.parsed.name : undefined;
  }

  /** It has a syntax error, or was reprinted from one that had. */
  get isBroken(): boolean {
    return this.errors.length > 0 || this.head.decorations.some(({ mnemonic }) => mnemonic === UNPARSED);
  }

  /** The root statement, perhaps without its body yet. Its name, type and decorations are all there. */
  get head(): Statement {
    this.decorate?.(this.parsed);
    this.decorate = undefined;
    return this.parsed;
  }

  get root(): Statement {
    if (this.finish) {
      this.knownErrors = this.knownErrors.concat(this.finish());
      this.finish = undefined;
    }
    return this.head;
  }

  get errors(): readonly Diagnostic[] {
    void this.root;
    return this.knownErrors;
  }

  get bindings(): Bindings {
    return (this.bound ??= bind(this.root));
  }

  /** A span of this item's tree, as a span of the file. */
  locate(span: Span): Span {
    return shift(span, this.offset);
  }
}

export interface Definition {
  readonly item: Item;
  readonly statement: Statement;
}

/** `start` to `oldEnd` was replaced by what is now `start` to `newEnd`. */
export interface Edit {
  readonly start: number;
  readonly oldEnd: number;
  readonly newEnd: number;
}

const offsetOf = (item: Item): number => item.offset;

class GlobalDefinition implements Definition {
  constructor(readonly item: Item) {}

  get statement(): Statement {
    return this.item.head;
  }
}

type Entry = readonly [name: string, definition: Definition];

const globalsOf = (item: Item): readonly Entry[] =>
  item.name === undefined ? NONE : [[item.name, new GlobalDefinition(item)]];

const localsOf = (item: Item): Entry[] =>
  item.bindings.locals.map((statement) => [statement.name ?? '', { item, statement }]);

class NameIndex {
  readonly byName = new Map<string, Definition[]>();

  constructor(private readonly entriesOf: (item: Item) => readonly Entry[]) {}

  add(item: Item): void {
    for (const [name, added] of this.entriesOf(item)) {
      const definitions = this.byName.get(name);
      if (definitions) {
        const at = countUpTo(definitions, (definition) => definition.item.offset, item.offset);
        definitions.splice(at, 0, added);
      } else this.byName.set(name, [added]);
    }
  }

  remove(items: ReadonlySet<Item>): void {
    const names = new Set([...items].flatMap((item) => this.entriesOf(item).map(([name]) => name)));
    for (const name of names) {
      const rest = this.byName.get(name)?.filter(({ item }) => !items.has(item)) ?? [];
      if (rest.length > 0) this.byName.set(name, rest);
      else this.byName.delete(name);
    }
  }
}

export const isTooLarge = (body: Span): boolean => body.end - body.start > LIMITS.snapshotCharacters;

export class SnapshotTree {
  items: readonly Item[] = NONE;
  /** Counts edits, so that what is derived from the tree knows when it is stale. */
  revision = 0;
  private readonly globalIndex = new NameIndex(globalsOf);
  private localIndex: NameIndex | undefined;

  /** The editor defers decorations and the bodies of functions, so that its first answer need not wait for them all. */
  constructor(text: string, body: Span, defers = false) {
    if (!isTooLarge(body)) this.items = [...parseItems(text, body, { defers })];
    for (const item of this.items) this.globalIndex.add(item);
  }

  get globals(): ReadonlyMap<string, readonly Definition[]> {
    return this.globalIndex.byName;
  }

  /** Real dumps seldom need this index, so it waits until a name is not found otherwise. */
  get locals(): ReadonlyMap<string, readonly Definition[]> {
    if (!this.localIndex) {
      this.localIndex = new NameIndex(localsOf);
      for (const item of this.items) this.localIndex.add(item);
    }
    return this.localIndex.byName;
  }

  /** The last item that starts at or before `offset`. */
  itemBefore(offset: number): Item | undefined {
    return this.items[countUpTo(this.items, offsetOf, offset) - 1];
  }

  /** The item whose text holds `offset`, or ends at it. */
  itemAt(offset: number): Item | undefined {
    const item = this.itemBefore(offset);
    return item && offset <= item.offset + item.root.end ? item : undefined;
  }

  itemsIn({ start, end }: Span): Item[] {
    const first = countUpTo(this.items, offsetOf, start) - 1;
    return this.items.slice(Math.max(0, first), countUpTo(this.items, offsetOf, end));
  }

  /** From the innermost scope outward, then to the only definition of that name in the snapshot. */
  resolve(item: Item, reference: Reference): Definition | undefined {
    void item.bindings;
    if (reference.local) return { item, statement: reference.local };
    const global = this.globals.get(reference.name)?.[0];
    if (global) return global;
    const elsewhere = this.locals.get(reference.name);
    return elsewhere?.length === 1 ? elsewhere[0] : undefined;
  }

  move(by: number): void {
    for (const item of this.items) item.offset += by;
    this.revision++;
  }

  /** `text` and `body` are as they stand after the edit. */
  edit(text: string, body: Span, edit: Edit): void {
    const { items } = this;
    const growth = edit.newEnd - edit.oldEnd;
    // The parser looks two tokens ahead, so two earlier items may have ended on what was edited.
    const first = Math.max(0, countUpTo(items, offsetOf, edit.start) - 3);
    const lineEnd = text.indexOf('\n', edit.newEnd);
    let kept = items.length;
    const start = first > 0 ? (items[first]?.offset ?? body.start) : body.start;
    const stopsAt = (offset: number): boolean => {
      if (lineEnd < 0 || offset <= lineEnd) return false;
      const at = countUpTo(items, offsetOf, offset - growth) - 1;
      if (items[at]?.offset === offset - growth) kept = at;
      return kept === at;
    };
    const fresh = [...parseItems(text, { start, end: body.end }, { stopsAt })];

    const stale = new Set(items.slice(first, kept));
    const tail = items.slice(kept);
    for (const item of tail) item.offset += growth;
    for (const index of [this.globalIndex, this.localIndex]) {
      index?.remove(stale);
      for (const item of fresh) index?.add(item);
    }
    this.items = items.slice(0, first).concat(fresh, tail);
    this.revision++;
  }
}

/** Parses each item only when it is asked for. */
export function* parseItems(
  text: string,
  { start, end }: Span,
  { stopsAt, defers = false }: { stopsAt?: (offset: number) => boolean; defers?: boolean } = {},
): Generator<Item> {
  const parser = new Parser(text, start, end);
  parser.defers = defers;
  for (let offset = parser.offset; offset !== undefined && !stopsAt?.(offset); offset = parser.offset) {
    yield new Item(offset, parser.item());
  }
}

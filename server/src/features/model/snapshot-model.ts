/** One snapshot at one revision, with the searches that features share. Each is done when first needed. */
import { append, memo } from '../../base/collections';
import type { Span } from '../../base/diagnostic';
import { Evaluator } from '../../ir/evaluate/evaluator';
import { Op, opcodeFor, opcodeName, operandsOf, type Opcode } from '../../ir/opcodes';
import { SyntaxViews, type SyntaxView } from '../../ir/text/syntax-view';
import { entriesOf } from '../../ir/types';
import { innermostResult } from '../../ir/value';
import type { SnapshotRange } from '../../syntax/snapshot-index';
import type { Item, SnapshotTree } from '../../syntax/snapshot-tree';
import type { SourceFile } from '../../syntax/source-file';
import { isNamed, nameSpan, opSpan, pathTo, type Node } from '../../syntax/tree';

export interface Occurrence {
  readonly item: Item;
  /** From the item's root down to the reference, or to the statement that defines the name. */
  readonly path: readonly Node[];
  readonly span: Span;
  readonly isDefinition: boolean;
  readonly value: SyntaxView;
}

export class SnapshotModel {
  readonly revision: number;
  readonly views: SyntaxViews;
  readonly evaluator = new Evaluator();
  private readonly byOpcode = new Map<Opcode, SyntaxView[]>();
  private knownTables: SyntaxView[] | undefined;
  private entriesByKey: Map<SyntaxView | undefined, SyntaxView[]> | undefined;

  constructor(
    private readonly source: SourceFile,
    readonly range: SnapshotRange,
    readonly tree: SnapshotTree,
  ) {
    this.revision = tree.revision;
    this.views = new SyntaxViews(tree);
  }

  /** Every witness table, those inside generics too. */
  get tables(): readonly SyntaxView[] {
    return (this.knownTables ??= this.tree.items
      .filter(({ head }) => opcodeFor(head.mnemonic) === Op.witness_table || opcodeFor(head.mnemonic) === Op.generic)
      .map((item) => innermostResult(this.views.of(item, item.root)) as SyntaxView)
      .filter(({ op }) => op === Op.witness_table));
  }

  entriesFor(key: SyntaxView | undefined): readonly SyntaxView[] {
    if (!this.entriesByKey) {
      this.entriesByKey = new Map();
      for (const entry of this.tables.flatMap((table) => entriesOf(table)))
        append(this.entriesByKey, operandsOf(entry).key, entry);
    }
    return this.entriesByKey.get(key) ?? [];
  }

  textOf(item: Item): string {
    return this.source.slice(item.locate(item.root));
  }

  withOpcode(op: Opcode): readonly SyntaxView[] {
    const mnemonic = opcodeName(op);
    return memo(this.byOpcode, op, () =>
      this.search(mnemonic).flatMap(({ item, path, at }) => {
        const node = path.at(-1);
        const isOpcode = node && 'mnemonic' in node && node.mnemonic === mnemonic && opSpan(node).start === at;
        return isOpcode ? this.views.of(item, node) : [];
      }),
    );
  }

  /** Everywhere that `name` is written, whatever it means there. */
  occurrencesOfName(name: string): Occurrence[] {
    return this.search(name).flatMap(({ item, path, at }) => {
      const node = path.at(-1);
      const isDefinition = node?.kind === 'statement' && isNamed(node);
      if (!isDefinition && node?.kind !== 'reference') return [];
      const span = isDefinition ? nameSpan(node) : node;
      if (span.start !== at) return [];
      return { item, path, span: item.locate(span), isDefinition, value: this.views.of(item, node) };
    });
  }

  occurrencesOf(value: SyntaxView): Occurrence[] {
    const occurrences = value.name ? this.occurrencesOfName(value.name) : [];
    // Each use of an undefined name is a value of its own.
    return occurrences.filter((each) =>
      value.op === Op.Undefined ? each.value.op === Op.Undefined : each.value === value,
    );
  }

  /** The instructions that have `value` as an operand. */
  usersOf(value: SyntaxView): SyntaxView[] {
    return this.occurrencesOf(value).flatMap(({ item, path, isDefinition }) => {
      const user = path.at(-2);
      return user && !isDefinition ? this.views.of(item, user) : [];
    });
  }

  /** Searching the text is far quicker than walking the trees, and needs no index to keep up. */
  private search(word: string): { item: Item; path: Node[]; at: number }[] {
    const { body } = this.range;
    const text = this.source.slice(body);
    const found: ReturnType<SnapshotModel['search']> = [];
    for (let index = text.indexOf(word); index >= 0; index = text.indexOf(word, index + word.length)) {
      const item = /\w/.test(text.charAt(index + word.length)) ? undefined : this.tree.itemBefore(body.start + index);
      const at = body.start + index - (item?.offset ?? 0);
      if (item) found.push({ item, path: pathTo(item.root, at), at });
    }
    return found;
  }
}

/** Shows the editor's syntax tree as values. Nothing is built until it is asked for. */
import type { Span } from '../../base/diagnostic';
import { markedDecorations, type Item, type SnapshotTree } from '../../syntax/snapshot-tree';
import { focusSpan, NONE, type Node } from '../../syntax/tree';
import { Op, opcodeFor, type Opcode } from '../opcodes';
import { type Value } from '../value';

export class SyntaxView implements Value {
  readonly instance = undefined;
  #operands: readonly SyntaxView[] | undefined;
  #children: readonly SyntaxView[] | undefined;

  /** `node` is a reference only when nothing defines its name. */
  constructor(
    private readonly views: SyntaxViews,
    readonly item: Item,
    readonly node: Node,
  ) {}

  get op(): Opcode {
    const { node } = this;
    return node.kind === 'literal' ? Op.Literal : node.kind === 'reference' ? Op.Undefined : opcodeFor(node.mnemonic);
  }

  get form(): Value['form'] {
    const { node } = this;
    return node.kind === 'statement' ? node.form : node.kind === 'reference' ? 'plain' : 'inline';
  }

  get name(): string | undefined {
    return 'name' in this.node ? this.node.name : undefined;
  }

  get literal(): string | undefined {
    return this.node.kind === 'literal' ? this.node.text : undefined;
  }

  get type(): SyntaxView | undefined {
    return this.view('type' in this.node ? this.node.type : undefined);
  }

  get rate(): SyntaxView | undefined {
    return this.view('rate' in this.node ? this.node.rate : undefined);
  }

  get operands(): readonly SyntaxView[] {
    return (this.#operands ??= this.viewAll('operands' in this.node ? this.node.operands : NONE));
  }

  operand(index: number): SyntaxView | undefined {
    return this.operands[index];
  }

  get decorations(): readonly SyntaxView[] {
    return this.viewAll('decorations' in this.node ? markedDecorations(this.node) : NONE);
  }

  get children(): readonly SyntaxView[] {
    // A function's body may not have been parsed yet.
    void this.item.root;
    return (this.#children ??= this.viewAll('children' in this.node ? this.node.children : NONE));
  }

  get parent(): SyntaxView | undefined {
    return this.view('parent' in this.node ? this.node.parent : undefined);
  }

  get origin(): Span {
    return this.item.locate(this.node.kind === 'statement' ? focusSpan(this.node) : this.node);
  }

  private view(node: Node | undefined): SyntaxView | undefined {
    return node && this.views.of(this.item, node);
  }

  private viewAll(nodes: readonly Node[]): SyntaxView[] {
    return nodes.map((node) => this.views.of(this.item, node));
  }
}

/** One view for each node, so that views compare with `===`. Good until the tree is edited. */
export class SyntaxViews {
  private readonly made = new Map<Node, SyntaxView>();

  constructor(readonly tree: SnapshotTree) {}

  /** A reference is seen as what it names. */
  of(item: Item, node: Node): SyntaxView {
    const definition = node.kind === 'reference' ? this.tree.resolve(item, node) : undefined;
    if (definition) return this.of(definition.item, definition.statement);
    let view = this.made.get(node);
    if (!view) this.made.set(node, (view = new SyntaxView(this, item, node)));
    return view;
  }
}

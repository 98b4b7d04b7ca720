/** The blocks of one function by name, with their code, their labelled edges and their roles. */
import { depthFirst, terminatorOf } from '../../analysis/control-flow';
import { append } from '../../base/collections';
import type { Span } from '../../base/diagnostic';
import { abbreviate, oneLine } from '../../base/text';
import { describe } from '../../ir/describe';
import { Flag, hasFlag, infoOf, Op, operandAt } from '../../ir/opcodes';
import type { SyntaxView } from '../../ir/text/syntax-view';
import { blocksOf } from '../../ir/value';
import type { Statement } from '../../syntax/tree';
import type { Release } from '../../target/capabilities';
import { capabilityOf } from '../../target/switch-cases';
import { describeShaderLine, ShaderLines } from '../shader/shader-lines';

/** A function, and a way to read the text that it was parsed from. */
export interface Code {
  readonly func: SyntaxView;
  slice(span: Span): string;
}

export interface FlowOptions {
  /** Names the cases of a target switch. */
  readonly release: Release;
  readonly debugInfo?: boolean;
}

export interface FlowLine {
  readonly text: string;
  /** With its decorations and its body, which a change may be confined to. */
  readonly fullText: string;
  readonly place: Span;
}

export interface FlowBlock {
  readonly place: Span;
  readonly lines: readonly FlowLine[];
  /** The label of the edge to each successor. */
  readonly edges: ReadonlyMap<string, string>;
  /** The successors that an edge goes back to. */
  readonly loopsTo: ReadonlySet<string>;
  readonly roles: readonly string[];
  readonly isLoopHeader: boolean;
  readonly isMerge: boolean;
  readonly isReachable: boolean;
  readonly shaderLine: string | undefined;
}

/** A block that a terminator names, and what for: `then`, `break`, `merge` and so on. */
interface Label {
  readonly target: SyntaxView;
  readonly role: string;
  readonly isJump: boolean;
  /** The operand before it, which in a switch is its case. */
  readonly previous: SyntaxView | undefined;
}

function labelsOf(block: SyntaxView): Label[] {
  const { op = Op.Undefined, operands = [] } = terminatorOf(block) ?? {};
  return operands.flatMap((target, slot) => {
    if (target.form !== 'block' || target.parent !== block.parent) return [];
    const operand = operandAt(infoOf(op), slot);
    return { target, role: operand?.name ?? '', isJump: operand?.sort !== 'structure', previous: operands[slot - 1] };
  });
}

/** Every node, those that the first cannot reach before those that it can. Iterative, since chains may be long. */
export function reversePostorder<T>(nodes: Iterable<T>, successorsOf: (node: T) => Iterable<T>): T[] {
  const seen = new Set<T>();
  const postorder: T[] = [];
  const stack: { node: T; unvisited: T[] }[] = [];
  const enter = (node: T): void => {
    if (seen.has(node)) return;
    seen.add(node);
    stack.push({ node, unvisited: [...successorsOf(node)] });
  };
  for (const root of nodes) {
    enter(root);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = top.unvisited.pop();
      if (next !== undefined) enter(next);
      else postorder.push((stack.pop() ?? top).node);
    }
  }
  return postorder.reverse();
}

const MAX_LABEL = 40;
const MAX_LINE = 2000;

function edgeLabel(block: SyntaxView, { role, previous }: Label, release: Release): string {
  const op = terminatorOf(block)?.op;
  if (role === 'then' || role === 'else') return String(role === 'then');
  if (role !== 'target') return role;
  if (op === Op.switch) return `case ${describe(previous)}`;
  if (op === Op.targetSwitch) return (previous && capabilityOf(previous, release)) ?? `case ${describe(previous)}`;
  return op === Op.loop ? 'loop' : '';
}

function linesOf(block: SyntaxView, code: Code, { debugInfo }: FlowOptions): FlowLine[] {
  const shown = block.children.filter(({ op }) => debugInfo || !hasFlag(op, Flag.Debug));
  return shown.map(({ item, node }) => {
    const { headStart, headEnd } = node as Statement;
    const place = item.locate({ start: headStart, end: headEnd });
    const text = oneLine(abbreviate(code.slice(place).replace(/\s+/g, ' '), MAX_LINE));
    return { text, fullText: code.slice(item.locate(node)), place };
  });
}

export function flowOf(code: Code, options: FlowOptions): Map<string, FlowBlock> {
  const blocks = blocksOf(code.func);
  const names = new Map<SyntaxView, string>();
  const taken = new Set<string>();
  for (const [at, block] of blocks.entries()) {
    const name = block.name ?? '_';
    names.set(block, taken.has(name) ? `${name} #${at + 1}` : name);
    taken.add(name);
  }
  const nameOf = (block: SyntaxView): string => names.get(block) ?? '';

  const labels = new Map(blocks.map((block) => [block, labelsOf(block)]));
  const jumpsOf = (block: SyntaxView): Label[] => labels.get(block)?.filter(({ isJump }) => isJump) ?? [];
  const order = reversePostorder(blocks, (block) => jumpsOf(block).map(({ target }) => target));
  const positions = new Map(order.map((block, at) => [block, at]));
  const goesBack = (from: SyntaxView, to: SyntaxView): boolean =>
    (positions.get(to) ?? 0) <= (positions.get(from) ?? 0);

  const headers = new Set<SyntaxView>();
  const merges = new Set<SyntaxView>();
  const roles = new Map<SyntaxView, string[]>();
  /** What a plain jump to each block means. */
  const keywords = new Map<SyntaxView, string>();
  for (const block of blocks) {
    const header = terminatorOf(block)?.op === Op.loop ? jumpsOf(block)[0]?.target : undefined;
    if (header) headers.add(header);
    for (const { target, role, isJump } of labels.get(block) ?? []) {
      if (isJump && goesBack(block, target)) headers.add(target);
      if (isJump || target === header) continue;
      append(roles, target, `${role} of ${header ? `loop ${nameOf(header)}` : nameOf(block)}`);
      if (role !== 'continue') merges.add(target);
      if (role !== 'merge') keywords.set(target, role);
    }
  }

  const reachable = depthFirst(blocks[0]).order;
  const shaderLines = new ShaderLines();
  function describeBlock(block: SyntaxView): FlowBlock {
    const edges = new Map<string, string[]>();
    for (const jump of jumpsOf(block)) {
      append(edges, nameOf(jump.target), edgeLabel(block, jump, options.release) || (keywords.get(jump.target) ?? ''));
    }
    const backJumps = jumpsOf(block).filter(({ target }) => goesBack(block, target));
    const ownRoles = [
      block === blocks[0] && 'entry',
      !reachable.has(block) && 'unreachable',
      headers.has(block) && 'loop header',
    ];
    const shaderLine = shaderLines.of(block);
    return {
      place: block.item.locate(block.node),
      lines: linesOf(block, code, options),
      edges: new Map([...edges].map(([target, words]) => [target, abbreviate(words.join(', '), MAX_LABEL)])),
      loopsTo: new Set(backJumps.map(({ target }) => nameOf(target))),
      roles: [...ownRoles.filter((role) => role !== false), ...(roles.get(block) ?? [])],
      isLoopHeader: headers.has(block),
      isMerge: merges.has(block),
      isReachable: reachable.has(block),
      shaderLine: shaderLine && describeShaderLine(shaderLine),
    };
  }
  return new Map(blocks.map((block) => [nameOf(block), describeBlock(block)]));
}

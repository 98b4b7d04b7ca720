/** A control-flow graph in Graphviz's DOT language. */
import type { Graph, GraphBlock, GraphEdge } from '../../protocol/graph-shape';

/** Graphviz reads entities and backslash escapes even in a quoted label. */
const escaped = (text: string): string => text.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');

const quoted = (text: string): string => `"${escaped(text)}"`;

/** Graphviz takes a name that starts with `%` for one of its own, and shows another in its place. */
const nodeName = (block: string): string => quoted(block.replace(/^%/, ''));

function node({ name, roles, shaderLine, lines, isLoopHeader, isMerge, isReachable }: GraphBlock<unknown>): string {
  const remarks = shaderLine ? [...roles, shaderLine] : roles;
  const heading = remarks.length > 0 ? `${name}  (${remarks.join(', ')})` : name;
  // `\l` ends a line that is set to the left.
  const label = [heading, ...lines.map(({ text }) => `  ${text}`)].map((line) => `${escaped(line)}\\l`).join('');
  const styles = [isMerge && 'rounded', isLoopHeader && 'bold', !isReachable && 'dashed'].filter(Boolean);
  return `  ${nodeName(name)} [label="${label}"${styles.length > 0 ? `, style="${styles.join()}"` : ''}];`;
}

export function toDot({ name, blocks, edges }: Graph<unknown>): string {
  const idOf = (index: number): string => nodeName(blocks[index]?.name ?? '');
  const edge = ({ from, to, label, isBack }: GraphEdge): string => {
    const attributes = [label && `label=${quoted(label)}`, isBack && 'style=bold'].filter(Boolean);
    return `  ${idOf(from)} -> ${idOf(to)}${attributes.length > 0 ? ` [${attributes.join(', ')}]` : ''};`;
  };
  const settings = ['  node [shape=box, fontname="monospace"];', '  edge [fontname="monospace"];'];
  return [`digraph ${quoted(name)} {`, ...settings, ...blocks.map(node), ...edges.map(edge), '}'].join('\n');
}

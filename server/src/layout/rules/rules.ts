/** The decisions in which one layout rule differs from another. `../aggregates.ts` is the algorithm that asks for them. */
import type { Opcode } from '../../ir/opcodes';
import type { Target } from '../../target/target';

export type RuleName = 'natural' | 'scalar' | 'C' | 'std430' | 'std140' | 'D3D' | 'Metal' | 'CUDA';

export interface SizeAndAlignment {
  readonly size: number;
  readonly alignment: number;
}

export interface LayoutRules {
  readonly kind: 'rules';
  readonly name: RuleName;
  /**
   * It lays out memory that the host fills. There the target chooses the order of an unmarked matrix,
   * a field can ask for an offset, and the last array needs no length.
   */
  readonly isForBuffers: boolean;
  readonly boolSize: number;
  /** Whether the size of a struct, array or matrix is rounded up to its alignment. */
  readonly padsTail: boolean;
  vector(element: SizeAndAlignment & { readonly op: Opcode }, count: number): SizeAndAlignment;
  /** The alignment of a struct, array or matrix whose strictest member has the alignment `inner`. */
  aggregateAlignment(inner: number): number;
  /** Where a field starts, given the first free offset that suits its alignment. */
  fieldOffset(aligned: number, size: number): number;
  /** Whether a resource takes bytes. Otherwise it gets a binding of its own. */
  storesResources(target: Target): boolean;
}

/** On a CPU or CUDA nothing has a binding: every parameter is bytes in memory. */
export const hasNoBindings = ({ name }: Target): boolean => name === 'cpp' || name === 'c' || name === 'cuda';

export const roundUp = (size: number, alignment: number): number => Math.ceil(size / alignment) * alignment;

export const nextPowerOfTwo = (size: number): number => 2 ** Math.ceil(Math.log2(Math.max(size, 1)));

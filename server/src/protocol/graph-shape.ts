/** A function's control-flow graph. `Place` locates text: by offsets inside the server, and by ranges for a client. */

export interface GraphLine<Place> {
  readonly text: string;
  /** Absent for a line that only the other side of a diff has. */
  readonly place?: Place;
  readonly change?: 'added' | 'removed';
}

export interface GraphBlock<Place> {
  /** With its `%`. */
  readonly name: string;
  readonly place?: Place;
  /** Such as `entry`, `loop header` or `merge of %4`. */
  readonly roles: readonly string[];
  readonly isLoopHeader: boolean;
  readonly isMerge: boolean;
  readonly isReachable: boolean;
  /** Such as `light.slang:12`. */
  readonly shaderLine?: string;
  readonly lines: readonly GraphLine<Place>[];
  readonly change?: 'added' | 'removed' | 'changed';
}

export interface GraphEdge {
  /** Indices of blocks. */
  readonly from: number;
  readonly to: number;
  readonly label: string;
  /** It closes a loop. */
  readonly isBack: boolean;
  readonly change?: 'added' | 'removed';
}

export interface Graph<Place> {
  readonly name: string;
  readonly place: Place;
  /** In reverse postorder, so that only an edge which closes a cycle leads to an earlier block. */
  readonly blocks: readonly GraphBlock<Place>[];
  readonly edges: readonly GraphEdge[];
  /** It holds both sides of a diff. */
  readonly isDiff: boolean;
}

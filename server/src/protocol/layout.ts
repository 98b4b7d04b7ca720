/** Where a shader's parameters lie in memory on several targets, and host structs for them. */
import type { Position, Range } from 'vscode-languageserver';
import { request, type InDocument } from './messages';

export interface InSnapshot extends InDocument {
  /** The snapshot's name, as a `MemoryLayout` gave it. It wins over `position`. An unlinked one gives way to the next linked. */
  readonly snapshot?: string;
  readonly position?: Position;
}

export interface Bytes {
  readonly offset: number;
  readonly size: number;
  readonly label: string;
  /** An index into the parameter's `fields`. */
  readonly field: number;
}

/** A parameter on one target. */
export type TargetLayout =
  | { readonly kind: 'unknown'; readonly reason: string }
  | {
      readonly kind: 'known';
      readonly rule: string;
      readonly size: number;
      readonly stride?: number;
      readonly caveats: readonly string[];
      /** In address order. What they leave out is padding. */
      readonly bytes: readonly Bytes[];
    };

export interface FieldRow {
  readonly path: string;
  readonly depth: number;
  readonly type: string;
  readonly range?: Range;
  readonly moves: boolean;
  /** One for each target, or null where the field takes no bytes. */
  readonly places: readonly ({ readonly offset: number; readonly size: number; readonly spacing?: string } | null)[];
}

export interface ParameterLayout {
  readonly label: string;
  /** How many parameters before this one have its label. */
  readonly occurrence: number;
  readonly kind: string;
  readonly type?: string;
  readonly range?: Range;
  readonly binding?: string;
  /** Why the binding is not known. */
  readonly bindingReason?: string;
  /** Bytes that are written for one target are wrong for another. */
  readonly differs: boolean;
  /** One for each target, or null where the parameter has no bytes. */
  readonly layouts: readonly (TargetLayout | null)[];
  readonly fields: readonly FieldRow[];
}

export interface MemoryLayout {
  /** The document that the ranges are in. For a position in a diff, that is its snapshot. */
  readonly uri: string;
  readonly snapshot: string;
  /** Which target, options and snapshot all this is for, as a sentence. */
  readonly subject: string;
  /** The file's own target comes first. */
  readonly targets: readonly string[];
  readonly allTargets: readonly string[];
  readonly parameters: readonly ParameterLayout[];
}

export interface CppStructs {
  readonly text: string;
  readonly target: string;
  readonly structs: readonly string[];
  /** Sentences on what has no struct, and on what qualifies the offsets. */
  readonly warnings: readonly string[];
  /** The place was in a module, and the linked snapshot has stood in for it. */
  readonly isFromLinked?: boolean;
}

/** `targets` are those to show beside the file's own. */
export const MemoryLayoutRequest = request<InSnapshot & { readonly targets?: readonly string[] }, MemoryLayout>(
  'slir/memoryLayout',
);

export interface CppStructsParams extends InSnapshot {
  readonly parameter?: string;
  /** Picks one of the parameters that have that label. */
  readonly occurrence?: number;
  readonly target?: string;
}

/** For `parameter`, or else for the parameter or struct at `position`, or else for every buffer. */
export const CppStructsRequest = request<CppStructsParams, CppStructs>('slir/cppStructs');

/** What a pass declares about itself. */
import type { Analysis } from '../../analysis/analyses';
import type { Module } from '../../ir/module';
import type { PassContext } from './context';

export interface Pass<Name extends string = string> {
  /** Also the name of its file, and its word in `--passes`. */
  readonly name: Name;
  /** The passes whose work it builds on. One that has not run is run first. */
  readonly needs?: readonly Pass[];
  /** The analyses that still hold after it. All others are dropped. */
  readonly preserves: readonly Analysis[];
  /** It folds constants and instantiates generics, and so settles which code is reachable and which tables exist. */
  readonly specializes?: boolean;
  run(module: Module, context: PassContext): void;
}

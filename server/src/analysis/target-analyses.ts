/** The cache for analyses whose results depend on more than the module. */
import type { Module } from '../ir/module';
import type { Target } from '../target/target';
import { Analyses } from './analyses';

export class TargetAnalyses extends Analyses {
  constructor(
    module: Module,
    readonly target: Target,
  ) {
    super(module);
  }
}

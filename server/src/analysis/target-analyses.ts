/** The cache for analyses whose results depend on more than the module. */
import type { Module } from '../ir/module';
import type { Target } from '../target/target';
import { Analyses } from './analyses';
import type { IdEvidence } from './table-ids';

export class TargetAnalyses extends Analyses {
  constructor(
    module: Module,
    readonly target: Target,
    readonly idEvidence: IdEvidence,
  ) {
    super(module);
  }
}

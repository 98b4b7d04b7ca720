/** An analysis is a class that works out facts about a module. Each is built on first need, and then cached. */
import { memo } from '../base/collections';
import type { Module } from '../ir/module';

/** Its constructor asks `Host` for the module, and for the other analyses that it builds on. */
export type Analysis<Result extends object = object, Host = never> = new (analyses: Host) => Result;

export class Analyses {
  private readonly cached = new Map<Analysis, object>();

  constructor(readonly module: Module) {}

  get<Result extends object>(analysis: Analysis<Result, this>): Result {
    return memo(this.cached, analysis, () => new analysis(this)) as Result;
  }

  /** The module has changed, and only `preserved` still hold. */
  invalidate(preserved: readonly Analysis[] = []): void {
    for (const analysis of this.cached.keys()) if (!preserved.includes(analysis)) this.cached.delete(analysis);
  }
}

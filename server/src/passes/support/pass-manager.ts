/** Runs passes as they declare: what each needs goes before it, and what it does not preserve is dropped after it. */
import type { Module } from '../../ir/module';
import type { PassContext } from './context';
import type { Pass } from './pass';

export function runInOrder<Name extends string>(
  passes: readonly Pass<Name>[],
  module: Module,
  context: PassContext,
  afterPass: (pass: Pass<Name>) => void,
): void {
  const done = new Set<Pass>();

  function run(pass: Pass): void {
    for (const needed of pass.needs ?? []) if (!done.has(needed)) run(needed);
    done.add(pass);
    try {
      pass.run(module, context);
    } catch (error) {
      const message = `${pass.name} failed, which is a fault in Slang IR: ${String(error)}`;
      context.report(module.globals[0] ?? module.root, 'error', { code: 'internal', message });
    }
    context.analyses.invalidate(pass.preserves);
  }

  passes.forEach((pass, at) => {
    run(pass);
    // A fault is an error only if it is reachable, and folding constants may show that it is not.
    if (!passes[at + 1]?.specializes) context.settleFaults();
    afterPass(pass);
  });
}

/**
 * Parsing and lowering run a great deal of code once, over a great deal of data. Node 20's optimizer
 * then spends longer on inlining than that wins back, so it is told to start sooner and do less.
 */
import { setFlagsFromString } from 'node:v8';

export function tuneEngine(): void {
  // Flags come and go between versions of V8, and later ones have a tier that does this by itself.
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString('--interrupt-budget=40000 --no-turbo-inlining');
}

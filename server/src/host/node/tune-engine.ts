/** Settings for V8, since parsing and lowering run a great deal of code once, over a great deal of data. */
import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // Node 20's optimizer would spend longer than it wins back, so it starts sooner and does less.
  '--interrupt-budget=40000',
  '--no-turbo-inlining',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
  // A young generation that grows slowly promotes garbage, which then takes full collections to be rid of.
  '--semi-space-growth-factor=16',
];

export function tuneEngine(): void {
  // Flags come and go between versions of V8, and later ones have a tier that compiles cheaply.
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString(FLAGS.join(' '));
}

/** V8 lets its heap grow to four times what is live. Collecting more often takes longer, and needs half the memory. */
export function saveMemory(): void {
  setFlagsFromString('--heap-growing-percent=30');
}

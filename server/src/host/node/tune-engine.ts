/**
 * Settings for V8, since parsing and lowering run a great deal of code once, over a great deal of data.
 * docs/performance.md says what they gain.
 */
import { setFlagsFromString } from 'node:v8';

/** Flags come and go between versions of V8. */
const IS_NODE_20 = process.versions.v8.startsWith('11.3.');

const NODE_20_FLAGS = [
  // It has no tier that compiles cheaply, so its optimizer starts sooner and does still less.
  '--interrupt-budget=40000',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
  // A young generation that grows slowly promotes garbage, which then takes full collections to be rid of.
  '--semi-space-growth-factor=16',
];

export function tuneEngine(): void {
  // Inlining takes longer than it wins back.
  setFlagsFromString('--no-turbo-inlining');
  if (IS_NODE_20) setFlagsFromString(NODE_20_FLAGS.join(' '));
}

/** V8 lets its heap grow to four times what is live. Collecting more often takes longer, and needs less memory. */
export function saveMemory(): void {
  setFlagsFromString('--heap-growing-percent=30');
  // Later versions let the young generation grow far larger.
  if (!IS_NODE_20) setFlagsFromString('--semi-space-growth-factor=1');
}

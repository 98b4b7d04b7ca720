import assert from 'node:assert/strict';
import { readSnapshot } from '../../server/src/driver/read';
import { execute, inexactWords } from '../../server/src/driver/run/execute';
import { configurationFor, parse } from '../support/ir';

export const OUTPUT = '[nameHint("output")] let %output : RWStructuredBuffer(UInt) = global_param';

export const entryPoint = (body, { params = '', threads = '1 : Int, 1 : Int, 1 : Int' } = {}) =>
  `[entryPoint(6 : Int, "main")] [numThreads(${threads})] func %main : Func(Void) {
    block %entry${params && `(${params})`}: ${body} return_val(void_constant) }`;

/** IR that stores `value` in word `index` of the output. */
export const put = (index, value) => `rwstructuredBufferStore(%output, ${index} : Int, ${value})`;

export const programOf = (text, target = 'hlsl') => ({
  module: readSnapshot(parse(text)).module,
  target: configurationFor(text, { target }).target,
  bufferLayout: 'target',
});

/** Runs a snapshot as a bisection does. */
export const executeText = (text, buffers, target = 'hlsl') =>
  execute(programOf(text, target), { buffers: Object.entries(buffers).map(([name, words]) => ({ name, words })) });

export function outputOf(text, buffers, target = 'hlsl') {
  const execution = executeText(text, buffers, target);
  assert.equal(execution.kind, 'returned', execution.reason);
  return execution.outputs.find(({ name }) => name === 'output');
}

export const causesIn = (output) => Object.fromEntries(inexactWords(output).map(({ index, cause }) => [index, cause]));

export const zeros = (count) => Array(count).fill(0);

export const bitsOf = (float) => new Uint32Array(Float32Array.of(float).buffer)[0];

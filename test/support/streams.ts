/** Whole dumps of a small compute shader, made up for the tests of bisection. */
import { snapshot } from './dumps';

/** A shader that replaces each of four elements `%x` of `data` by the `%y` that `body` computes. */
export const shader = (body: string, element = 'Int'): string => `[nameHint("data")]
let %data : RWStructuredBuffer(${element}) = global_param
[nameHint("map")]
func %map : Func(${element}, ${element})
{
block %1(param %x : ${element}):
${body}
return_val(%y)
}
[entryPoint(6 : Int, "main", "test")]
[numThreads(4 : Int, 1 : Int, 1 : Int)]
[nameHint("main")]
func %main : Func(Void, Vec(UInt, 3 : Int))
{
block %2([semantic("SV_DispatchThreadID", 0 : Int)] param %id : Vec(UInt, 3 : Int)):
let %3 : UInt = swizzle(%id, 0 : Int)
let %4 : Ptr(${element}) = rwstructuredBufferGetElementPtr(%data, %3)
let %5 : ${element} = load(%4)
let %6 : ${element} = call %map(%5)
store(%4, %6)
return_val(void_constant)
}
`;

export const computing = (expression: string, element = 'Int'): string =>
  shader(`let %y : ${element} = ${expression}`, element);

/** The module, and then a snapshot of each text: the first after linking, and the others after `pass3`, `pass4`… */
export function unfinished(first: string, ...later: string[]): string {
  const passes = later.map((text, at) => snapshot(`AFTER pass${at + 3}`, text));
  return [snapshot('LOWER-TO-IR', first), snapshot('AFTER validateAndRemoveAssumeAddress', first), ...passes].join('');
}

/** The same, with slangc's last pass at the end. */
export const stream = (first: string, ...later: string[]): string =>
  unfinished(first, ...later) + snapshot('AFTER checkUnsupportedInst', later.at(-1) ?? first);

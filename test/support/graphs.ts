/** Functions with control flow, made up for the tests. */

export const LOOP = `func %countOdd : Func(Int, Int)
{
block %entry(param %limit : Int):
  loop(%head, %exit, %next, 0 : Int)
block %head(param %i : Int):
  let %more : Bool = cmpLT(%i, %limit)
  ifElse(%more, %body, %exit, %body)
block %body:
  switch(%i, %next, %next, 1 : Int, %odd, 3 : Int, %odd)
block %odd:
  unconditionalBranch(%next)
block %next:
  let %j : Int = add(%i, 1 : Int)
  unconditionalBranch(%head, %j)
block %dead:
  unconditionalBranch(%exit)
block %exit:
  return_val(%i)
}
`;

/** A loop of about `blocks` blocks, of which every second one leaves it. */
export function earlyExits(blocks) {
  const tests = Array.from(
    { length: blocks / 2 },
    (_, at) => `block %test${at}:
  let %is${at} : Bool = cmpEQ(%x, ${at} : Int)
  ifElse(%is${at}, %leave${at}, %test${at + 1}, %test${at + 1})
block %leave${at}:
  unconditionalBranch(%exit)
`,
  );
  return `func %search : Func(Void, Int)
{
block %entry(param %x : Int):
  loop(%test0, %exit, %test0)
${tests.join('')}block %test${blocks / 2}:
  return_val(void_constant)
block %exit:
  return_val(void_constant)
}
`;
}

const edge = (from, to, label = '') => ({ from, to, label, isBack: to <= from });
const times = (count, edgesAt) => Array.from({ length: Math.floor(count) }, (_, at) => edgesAt(at)).flat();

/** The edges among a given number of blocks. */
export const SHAPES = {
  'a chain': (blocks) => times(blocks - 1, (at) => edge(at, at + 1)),
  'a run of ifs': (blocks) =>
    times((blocks - 1) / 3, (at) => [
      edge(3 * at, 3 * at + 1, 'true'),
      edge(3 * at, 3 * at + 2, 'false'),
      edge(3 * at + 1, 3 * at + 3),
      edge(3 * at + 2, 3 * at + 3),
    ]),
  'a run of loops': (blocks) =>
    times((blocks - 1) / 3, (at) => [
      edge(3 * at, 3 * at + 1, 'loop'),
      edge(3 * at + 1, 3 * at + 2, 'true'),
      edge(3 * at + 2, 3 * at + 2),
      edge(3 * at + 2, 3 * at + 1),
      edge(3 * at + 1, 3 * at + 3, 'false'),
    ]),
  'early exits': (blocks) =>
    times(blocks / 2 - 1, (at) => [
      edge(2 * at, 2 * at + 1, 'true'),
      edge(2 * at, 2 * at + 2, 'false'),
      edge(2 * at + 1, blocks - 1, 'break'),
    ]),
  'one switch': (blocks) =>
    times(blocks - 2, (at) => [edge(0, at + 1, `case ${at}`), edge(at + 1, blocks - 1, 'break')]),
};

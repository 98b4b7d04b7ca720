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

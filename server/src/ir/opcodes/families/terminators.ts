/** The instructions that end a block. */
import { op } from '../definition';

export const TERMINATORS = {
  return_val: op('value', 'Returns from a function, or gives the result of a generic.'),
  unconditionalBranch: op('target: block, arguments...', "Jumps. The arguments become the target's parameters."),
  loop: op(
    'target: block, break: structure, continue: structure, arguments...',
    'Jumps into a loop. `break` and `continue` only record its structure.',
  ),
  ifElse: op(
    'condition, then: block, else: block, merge: structure',
    'Jumps to one of two blocks. `merge` only records where they meet.',
  ),
  conditionalBranch: op('condition, then: block, else: block', 'Jumps to one of two blocks, with no structure.'),
  switch: op(
    'value, break: structure, default: block, case..., target...: block',
    'Jumps to the block whose case equals the value, or else to `default`.',
  ),
  targetSwitch: op(
    'break: structure, case...: capability, target...: block',
    'Keeps the one block whose capability suits the target best. Case 0 is the default.',
  ),
  GenericAsm: op('text, arguments...', "Stands for the whole function, as text in the target's own language."),
  yield: op('value', 'Gives one element of an expanded pack.'),
  throw: op('error', 'Leaves the function with an error.'),
  tryCall: op('success: block, failure: block, callee, arguments...', 'Calls a function that may throw.'),
  defer: op('deferred: block, merge: block, scope: block', 'Puts a block off until its scope ends.'),
  unreachable: op('', 'Marks a place that control never comes to.'),
  missingReturn: op('', 'Marks a place where a function ends without a value.'),
};

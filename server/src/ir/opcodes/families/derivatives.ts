/** Automatic differentiation. */
import { Flag, op } from '../definition';

const { Derivative, Pure, Strict } = Flag;

export const DERIVATIVES = {
  MakeDiffPair: op('primal, differential', 'A value paired with its derivative.', Pure | Derivative),
  GetPrimal: op('pair', 'The value in a pair of value and derivative.', Pure | Derivative),
  GetDifferential: op('pair', 'The derivative in a pair of value and derivative.', Pure | Derivative),
  MakeDiffPairUserCode: op(
    'primal, differential',
    "`MakeDiffPair`, where the shader's source wrote it.",
    Pure | Derivative,
  ),
  GetPrimalUserCode: op('pair', "`GetPrimal`, where the shader's source wrote it.", Pure | Derivative),
  GetDifferentialUserCode: op('pair', "`GetDifferential`, where the shader's source wrote it.", Pure | Derivative),
  MakeDiffRefPair: op(
    'primal, differential',
    'A pointer-like value paired with the one that holds its derivative.',
    Pure | Derivative,
  ),
  GetPrimalRef: op('pair', 'The first of a pair of pointer-like values.', Pure | Derivative),
  GetDifferentialPtr: op(
    'pair',
    'The one of a pair of pointer-like values that holds the derivative.',
    Pure | Derivative,
  ),
  detachDerivative: op('value', 'The same value, with a derivative of zero.', Pure | Derivative),
  IsDifferentialNull: op(
    'value',
    'Whether a derivative of interface type is the zero that has no concrete type.',
    Pure | Derivative,
  ),
  ForwardDifferentiate: op(
    'function, details...',
    'The function that carries derivatives from inputs to outputs.',
    Pure | Derivative | Strict,
  ),
  ForwardDifferentiatePropagate: op(
    'function',
    'A forward derivative made as the first step toward a backward one.',
    Pure | Derivative,
  ),
  BackwardDifferentiate: op(
    'function, details...',
    'The function that carries derivatives from outputs to inputs.',
    Pure | Derivative,
  ),
  LegacyBackwardDifferentiate: op(
    'parts...',
    'A backward derivative as one function, put together from its phases.',
    Pure | Derivative | Strict,
  ),
  BackwardDifferentiatePrimal: op(
    'function, details...',
    'The phase of a backward derivative that runs the function.',
    Pure | Derivative | Strict,
  ),
  BackwardRemat: op(
    'function, details...',
    'The phase of a backward derivative that recomputes what was not saved.',
    Pure | Derivative | Strict,
  ),
  BackwardDifferentiatePropagate: op(
    'function, details...',
    'The phase that carries derivatives back to the inputs.',
    Pure | Derivative | Strict,
  ),
  IdentityRemat: op(
    'function',
    'The recomputing phase of a function that saves everything, so it does nothing.',
    Pure | Derivative,
  ),
  TrivialForwardDifferentiate: op(
    'function',
    'A forward derivative that runs the function and gives zero derivatives.',
    Pure | Derivative,
  ),
  TrivialBackwardDifferentiate: op('function', 'A backward derivative that gives zero derivatives.', Pure | Derivative),
  TrivialBackwardDifferentiatePrimal: op(
    'function',
    'The running phase of a backward derivative that is zero.',
    Pure | Derivative,
  ),
  TrivialBackwardRemat: op(
    'function',
    'The recomputing phase of a backward derivative that is zero.',
    Pure | Derivative,
  ),
  TrivialBackwardDifferentiatePropagate: op(
    'function',
    'The propagating phase of a backward derivative that is zero.',
    Pure | Derivative,
  ),
  BackwardFromLegacyBwdDiffFunc: op(
    'function, derivative',
    'All phases, made from a backward derivative written as one function.',
    Pure | Derivative,
  ),
  BackwardPrimalFromLegacyBwdDiffFunc: op(
    'function, derivative',
    'The running phase of a backward derivative written as one function.',
    Pure | Derivative,
  ),
  BackwardRematFromLegacyBwdDiffFunc: op(
    'function, derivative',
    'The recomputing phase of a backward derivative written as one function.',
    Pure | Derivative,
  ),
  BackwardPropagateFromLegacyBwdDiffFunc: op(
    'function, derivative',
    'The propagating phase of a backward derivative written as one function.',
    Pure | Derivative,
  ),
  FunctionCopy: op(
    'function',
    'The function itself, under the type of the requirement that it meets.',
    Pure | Derivative,
  ),
  PrimalSubstitute: op('function', 'The function that is differentiated in place of this one.', Derivative),
  SynthesizedForwardDerivativeWitnessTable: op(
    'function',
    "A table, made by the compiler, that gives a function's forward derivative.",
    Pure | Derivative,
  ),
  SynthesizedBackwardDerivativeWitnessTable: op(
    'function',
    "A table, made by the compiler, that gives a function's backward derivative.",
    Pure | Derivative,
  ),
  SynthesizedBackwardDerivativeWitnessTableFromLegacyBwdDiffFunc: op(
    'function, derivative',
    'A table, made by the compiler, for a backward derivative written as one function.',
    Pure | Derivative,
  ),
  MakeIDifferentiableWitness: op(
    'type: type',
    'The `IDifferentiable` table of a type that the compiler made.',
    Pure | Derivative,
  ),
  DiffTypeInfo: op(
    'tables...',
    "The `IDifferentiable` tables of a function's `this`, result and parameters.",
    Pure | Derivative,
  ),
  DifferentiableTypeAnnotation: op(
    'type: type, table',
    'Says by which table a type is differentiable.',
    Pure | Derivative,
  ),
  DifferentiableTypeDictionaryItem: op(
    'type: type, table',
    'A differentiable type that a function uses, with its table.',
    Derivative,
  ),
  checkpointObj: op('value', 'A copy of a value, saved for the backward pass.', Derivative),
  loopExitValue: op('value', 'What a value of a loop is when the loop ends.', Derivative),
  ReportCheckpointStore: op(
    'type: type, function, store',
    "Records a saved value, for the compiler's report of checkpoints.",
    Derivative,
  ),
  LoadReverseGradient: op('value', 'The derivative gathered so far, to be passed to a nested call.', Derivative),
  ReverseGradientDiffPairRef: op(
    'primal, differential',
    'A value and its derivative so far, to be passed as an `inout` argument.',
    Derivative,
  ),
  PrimalParamRef: op('parameter', 'An `inout` parameter, as the running phase sees it.', Derivative),
  DiffParamRef: op('parameter', 'An `inout` parameter, as the propagating phase sees it.', Derivative),
  SumVectorElements: op(
    'vector',
    "The sum of a vector's elements: the transpose of `MakeVectorFromScalar`.",
    Derivative,
  ),
  SumMatrixElements: op(
    'matrix',
    "The sum of a matrix's elements: the transpose of `makeMatrixFromScalar`.",
    Derivative,
  ),
};

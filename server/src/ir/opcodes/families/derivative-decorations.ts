/** Decorations that automatic differentiation reads and writes. */
import { Flag, op } from '../definition';

const { Derivative } = Flag;

export const DERIVATIVE_DECORATIONS = {
  AutoDiffBuiltinDecoration: op('', 'Automatic differentiation needs this declaration.', Derivative),
  forwardDifferentiable: op('', "The compiler may make the function's forward derivative.", Derivative),
  backwardDifferentiable: op('', "The compiler may make the function's backward derivative.", Derivative),
  treatAsDifferentiableDecoration: op(
    '',
    'Differentiable code may call it, and takes its derivative to be zero.',
    Derivative,
  ),
  differentiableCallDecoration: op('', 'Derivatives flow through this call.', Derivative),
  treatCallAsDifferentiableDecoration: op(
    '',
    'The call is allowed in differentiable code, and its derivative is zero.',
    Derivative,
  ),
  fwdDerivative: op('function', 'The forward derivative of this function.', Derivative),
  backwardDiffReference: op('function', 'The backward derivative of this function.', Derivative),
  userDefinedBackwardDiffReference: op(
    'function',
    "The backward derivative that the shader's source gives this function.",
    Derivative,
  ),
  backwardDiffPrimalReference: op(
    'function',
    'The phase of the backward derivative that runs this function.',
    Derivative,
  ),
  backwardDiffPropagateReference: op(
    'function',
    'The phase of the backward derivative that carries derivatives back.',
    Derivative,
  ),
  backwardDiffIntermediateTypeReference: op(
    'type: type',
    'The struct in which the backward derivative saves values.',
    Derivative,
  ),
  primalSubstFunc: op('function', 'The function that is differentiated in place of this one.', Derivative),
  derivativeMemberDecoration: op('key: key', "The field that holds this field's derivative.", Derivative),
  DifferentiableTypeDictionaryDecoration: op('', 'Lists the differentiable types that the function uses.', Derivative),
  AutoDiffOriginalValueDecoration: op('original', 'The value that this one was derived from.', Derivative),
  primalInstDecoration: op('', 'It computes a value of the original function.', Derivative),
  diffInstDecoration: op('primalType: type, primal?, witness?', 'It computes a derivative.', Derivative),
  mixedDiffInstDecoration: op('pairType: type', 'It computes both a value and its derivative.', Derivative),
  primalElementType: op('type: type', 'The original type of the element whose derivative this updates.', Derivative),
  RecomputeBlockDecoration: op('', 'The block recomputes values for the backward pass.', Derivative),
  PreferCheckpointDecoration: op('', "A backward derivative should save the function's result.", Derivative),
  PreferRecomputeDecoration: op(
    'sideEffects?',
    'A backward derivative should call the function again, and not save its result.',
    Derivative,
  ),
  CheckpointIntermediateDecoration: op('function', 'The struct holds the values that this function saves.', Derivative),
  primalValueKey: op('keys...: key', 'The field of the context in which this value is saved.', Derivative),
  PrimalContextDecoration: op('', 'The parameter is the context of saved values.', Derivative),
  ParamsContextDecoration: op('value', "Marks the part of a context that saves the function's parameters.", Derivative),
  ReturnValueContextFieldDecoration: op('', "This field of a context saves the function's result.", Derivative),
  IntermediateContextFieldDifferentialTypeDecoration: op(
    'witness',
    'How this field of a context is differentiated.',
    Derivative,
  ),
  BackwardDerivativePrimalContextDecoration: op(
    'context',
    'The variable in which this call saves its context.',
    Derivative,
  ),
  BackwardDerivativePrimalReturnDecoration: op('value', 'What the original function returns.', Derivative),
  loopCounterDecoration: op(
    '',
    'It counts the rounds of a loop, so that the backward pass can retrace them.',
    Derivative,
  ),
  loopCounterUpdateDecoration: op('', "It adds one to a loop's counter.", Derivative),
  loopExitPrimalValue: op('value, exitValue', 'What a value of this loop is when the loop ends.', Derivative),
};

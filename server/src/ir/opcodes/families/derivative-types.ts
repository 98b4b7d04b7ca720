/** The types that automatic differentiation makes. */
import { Flag, op } from '../definition';

const { Derivative } = Flag;

export const DERIVATIVE_TYPES = {
  DiffPair: op('primal: type, witness?', 'A value together with its derivative.', Derivative),
  DiffPairUserCode: op('primal: type, witness?', "`DiffPair`, where the shader's source wrote it.", Derivative),
  DiffRefPair: op(
    'primal: type, witness?',
    'A pointer-like value together with the one that holds its derivative.',
    Derivative,
  ),
  ForwardDiffFuncType: op('function, details...', "The type of a function's forward derivative.", Derivative),
  BackwardDiffFuncType: op('function, details...', "The type of a function's backward derivative.", Derivative),
  ApplyForBwdFuncType: op(
    'function, details...',
    'The type of the phase that runs a function and saves its context.',
    Derivative,
  ),
  BwdCallableFuncType: op(
    'function, details...',
    'The type of the phase that carries derivatives backward.',
    Derivative,
  ),
  RematFuncType: op(
    'function, details...',
    'The type of the phase that rebuilds a full context from a minimal one.',
    Derivative,
  ),
  BackwardDiffIntermediateContextType: op(
    'function, details...',
    'Everything that a backward derivative needs of a run.',
    Derivative,
  ),
  BackwardDiffMinimalContextType: op(
    'function, details...',
    'The part of a run that a backward derivative saves.',
    Derivative,
  ),
  BwdDiffIntermediateCtxType: op('function', 'What a backward derivative saves of a run, in Slang 2025.', Derivative),
  TrivialBackwardDiffIntermediateContextType: op(
    'function',
    'The full context of a backward derivative that is zero.',
    Derivative,
  ),
  TrivialBackwardDiffMinimalContextType: op(
    'function',
    'The saved context of a backward derivative that is zero.',
    Derivative,
  ),
  BackwardContextFromLegacyBwdDiffFunc: op(
    'function, derivative',
    'The full context of a backward derivative written as one function.',
    Derivative,
  ),
  BackwardMinimalContextFromLegacyBwdDiffFunc: op(
    'function, derivative',
    'The saved context of a backward derivative written as one function.',
    Derivative,
  ),
};

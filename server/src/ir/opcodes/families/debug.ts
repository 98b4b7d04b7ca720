/** Debug information and coverage counters. */
import { Flag, op } from '../definition';

const { Debug, Pure } = Flag;

export const DEBUG = {
  DebugSource: op('path, text, isIncluded?', 'A source file of the shader, with its text.', Pure | Debug),
  DebugCompilationUnit: op('source', 'The compilation unit of a source file.', Pure | Debug),
  DebugBuildIdentifier: op(
    'identifier, flags',
    'Names this build, to match it with separate debug information.',
    Debug,
  ),
  DebugLine: op(
    'source, line, endLine, column, endColumn',
    'The instructions that follow come from this range of a source file.',
    Debug,
  ),
  DebugFunction: op(
    'name, line?, column?, source?, type?: type, scope?',
    'Where a function is in the source. As a decoration, its one operand is that record.',
    Debug,
  ),
  DebugVar: op('source, line, column, argumentIndex?', 'A variable of the source, as a debugger shows it.', Debug),
  DebugValue: op('variable, value', 'From here on, a debugger shows this value for the variable.', Debug),
  DebugScope: op('scope, inlinedAt?', 'The instructions that follow belong to this function, perhaps inlined.', Debug),
  DebugNoScope: op('', 'The instructions that follow belong to no inlined function.', Debug),
  DebugInlinedAt: op('line, column, source, function, outer?', 'The place of a call that was inlined.', Debug),
  DebugInlinedVariable: op('variable, inlinedAt', 'A variable of a function that was inlined.', Debug),
  IncrementCoverageCounter: op('', 'Counts one run of a line, for coverage.'),
  IncrementFunctionCoverageCounter: op('name, linkageName', 'Counts one call of a function, for coverage.'),
  IncrementBranchCoverageCounter: op('site, arm, kind', 'Counts one run of an arm of a branch, for coverage.'),
};

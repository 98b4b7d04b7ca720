/** The work on one snapshot. Requests and results are plain data, so that a worker can do it. */
import { isError, type Diagnostic } from '../../base/diagnostic';
import { LIMITS } from '../../base/limits';
import { Refusal } from '../../base/refusal';
import { abbreviate, detached } from '../../base/text';
import { Stop } from '../../interpreter/datum';
import { parseValues } from '../../interpreter/notation';
import type { Module } from '../../ir/module';
import { Op } from '../../ir/opcodes';
import type { RecordedIds } from '../../ir/transform/recorded-ids';
import type { Target } from '../../target/target';
import { provesInvalid, verify } from '../../verify/verifier';
import { checkExcerpt } from '../check/text-checks';
import { traceTransition } from '../diff/transition';
import { parseExcerpt, type Excerpt } from '../excerpt';
import { readSnapshot } from '../read';
import { arityMismatch, candidatesFor, findFunction, type Call } from '../run/call';
import { execute, inputsOf, threadCountOf, type Execution, type Program } from '../run/execute';
import { takesInterfaceValues, type Followed, type FollowRequest } from './followed-function';
import type { Interface } from './inputs';
import { slotsOf } from './seeding';

const SHOWN_CHARACTERS = 300;

export interface SnapshotRequest {
  readonly excerpt: Excerpt;
  readonly target: Target;
  readonly recorded: RecordedIds | undefined;
  readonly call: Call;
  /** The `%name` here of the function that `call` names, if this snapshot has it. */
  readonly followed: string | undefined;
}

/** A diagnostic that no correct pass brings. */
export interface Proof extends Diagnostic {
  readonly instruction: string;
  /** It is a constant index that folding may have made from the shader's own computed one. */
  readonly mayBeFolded: boolean;
}

export interface Examination {
  /** Undefined if its text could not be read. */
  readonly faults: readonly Proof[] | undefined;
  readonly execution: Execution;
  readonly takesInterfaceValues?: boolean;
}

export const notRun = (reason: string): Examination => ({
  faults: undefined,
  execution: { kind: 'stopped', reason, frames: [] },
});

/** The module, or why its text is not to be trusted. */
function read(excerpt: Excerpt): { module: Module; nameFaults: Diagnostic[] } | string {
  if (excerpt.unclosed) return 'it is cut off';
  const snapshot = parseExcerpt(excerpt);
  const { module, isClean } = readSnapshot(snapshot);
  const errors = isClean ? [] : checkExcerpt(snapshot).filter(isError);
  const unread = errors.find(({ code }) => code === 'syntax' || code === 'limit');
  if (unread) return `its text cannot be read: ${unread.message.replace(/\.$/, '')}`;
  return { module, nameFaults: errors };
}

const programOf = (module: Module, { target, recorded }: SnapshotRequest): Program => ({
  module,
  target,
  recorded,
  bufferLayout: 'target',
});

function lineAt({ text, offset }: Excerpt, position: number): string {
  const start = text.lastIndexOf('\n', position - offset) + 1;
  const [line = ''] = text.slice(start, start + 2 * SHOWN_CHARACTERS).split('\n', 1);
  return abbreviate(line.trim().replace(/\s+/g, ' '), SHOWN_CHARACTERS);
}

export function examine(request: SnapshotRequest): Examination {
  const reading = read(request.excerpt);
  if (typeof reading === 'string') return notRun(reading);
  const program = programOf(reading.module, request);
  const proofs = [...reading.nameFaults, ...verify(program.module)].filter(provesInvalid).slice(0, LIMITS.diagnostics);
  const indexing =
    proofs.length > 0 ? program.module.withOpcode(Op.getElement, Op.getElementPtr, Op.updateElement) : [];
  const starts = new Set(indexing.map(({ origin }) => origin?.start));
  const faults = proofs.map((proof) => ({
    ...proof,
    instruction: lineAt(request.excerpt, proof.span.start),
    mayBeFolded: proof.code === 'index-range' && starts.has(proof.span.start),
  }));
  const { call, followed: name } = request;
  if (call.function !== undefined && name === undefined)
    return { faults, execution: { kind: 'missing', reason: 'the function is not there', frames: [] } };
  const execution = execute(program, { ...call, function: name });
  if (execution.kind !== 'returned') return { faults, execution };
  const outputs = execution.outputs.filter(({ words }) => words.length > 0);
  return {
    faults,
    execution: { ...execution, outputs },
    takesInterfaceValues: takesInterfaceValues(program.module, name),
  };
}

/** Pairs the snapshots as Follow Through Passes does, so that the two agree. */
export function followFunction({ before, name, after }: FollowRequest): Followed {
  if (typeof read(after) === 'string') return { name: undefined, isUnreadable: true };
  const { links } = traceTransition({ before: before.text, after: after.text, label: after.label });
  const successor = links.find((link) => link.before === name)?.after;
  return { name: successor && detached(successor) };
}

/** What the function to be run takes, or why it is not there. Refuses a name that does not pick one function. */
export function describeInterface(request: SnapshotRequest): Interface | string {
  const reading = read(request.excerpt);
  if (typeof reading === 'string') return reading;
  const program = programOf(reading.module, request);
  const functionName = request.call.function;
  try {
    const shapes = inputsOf(program, functionName).map(({ name, alias, kind, layout, stride }) => ({
      name,
      alias,
      kind,
      stride,
      slots: layout && layout.elements <= LIMITS.seededWords ? slotsOf(layout) : [],
    }));
    const func = findFunction(program.module, functionName);
    // A later snapshot may give the name to a specialization that does take these arguments.
    const mismatch = functionName === undefined ? undefined : arityMismatch(func, parseValues(request.call.args ?? ''));
    const prints = program.module.withOpcode(Op.Printf).length > 0;
    return mismatch ?? { shapes, threads: threadCountOf(program, functionName), name: func.name, prints };
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    if (functionName === undefined || candidatesFor(program.module, functionName).length === 0) return error.message;
    throw new Refusal(`cannot run this: ${error.message}`);
  }
}

/** The work on one snapshot. Requests and results are plain data, so that a worker can do it. */
import { isError, type Diagnostic } from '../../base/diagnostic';
import { LIMITS } from '../../base/limits';
import { Refusal } from '../../base/refusal';
import { abbreviate } from '../../base/text';
import { Stop } from '../../interpreter/datum';
import { Op } from '../../ir/opcodes';
import type { RecordedIds } from '../../ir/transform/recorded-ids';
import type { Target } from '../../target/target';
import { provesInvalid, verify } from '../../verify/verifier';
import { checkExcerpt } from '../check/text-checks';
import { parseExcerpt, type Excerpt } from '../excerpt';
import { readSnapshot } from '../read';
import { candidatesFor, type Call } from '../run/call';
import { execute, inputsOf, threadCountOf, type Execution, type Program } from '../run/execute';
import { linkageNamed, nameIn, takesInterfaceValues } from './followed-function';
import type { Interface } from './inputs';
import { slotsOf } from './seeding';

const SHOWN_CHARACTERS = 300;

export interface SnapshotRequest {
  readonly excerpt: Excerpt;
  readonly target: Target;
  readonly recorded: RecordedIds | undefined;
  readonly call: Call;
  /** Of the function that `call` names, once that is known. */
  readonly linkage: string | undefined;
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

/** The program, or why its text is not to be trusted. */
function read({ excerpt, target, recorded }: SnapshotRequest): { program: Program; nameFaults: Diagnostic[] } | string {
  if (excerpt.unclosed) return 'the dump ends inside it';
  const snapshot = parseExcerpt(excerpt);
  const { module, isClean } = readSnapshot(snapshot);
  const errors = isClean ? [] : checkExcerpt(snapshot).filter(isError);
  const unread = errors.find(({ code }) => code === 'syntax' || code === 'limit');
  if (unread) return `its text cannot be read: ${unread.message.replace(/\.$/, '')}`;
  return { program: { module, target, recorded, bufferLayout: 'target' }, nameFaults: errors };
}

function lineAt({ text, offset }: Excerpt, position: number): string {
  const start = text.lastIndexOf('\n', position - offset) + 1;
  const [line = ''] = text.slice(start, start + 2 * SHOWN_CHARACTERS).split('\n', 1);
  return abbreviate(line.trim().replace(/\s+/g, ' '), SHOWN_CHARACTERS);
}

export function examine(request: SnapshotRequest): Examination {
  const reading = read(request);
  if (typeof reading === 'string') return notRun(reading);
  const { program, nameFaults } = reading;
  const proofs = [...nameFaults, ...verify(program.module)].filter(provesInvalid).slice(0, LIMITS.diagnostics);
  const indexing =
    proofs.length > 0 ? program.module.withOpcode(Op.getElement, Op.getElementPtr, Op.updateElement) : [];
  const starts = new Set(indexing.map(({ origin }) => origin?.start));
  const faults = proofs.map((proof) => ({
    ...proof,
    instruction: lineAt(request.excerpt, proof.span.start),
    mayBeFolded: proof.code === 'index-range' && starts.has(proof.span.start),
  }));
  const name = nameIn(program.module, request.call.function, request.linkage);
  const execution = execute(program, { ...request.call, function: name });
  if (execution.kind === 'missing' && name !== undefined)
    return { faults, execution: { ...execution, reason: 'the function is not there' } };
  if (execution.kind !== 'returned') return { faults, execution };
  const outputs = execution.outputs.filter(({ words }) => words.length > 0);
  return {
    faults,
    execution: { ...execution, outputs },
    takesInterfaceValues: takesInterfaceValues(program.module, name),
  };
}

/** What the function to be run takes, or why it is not there. Refuses a name that does not pick one function. */
export function describeInterface(request: SnapshotRequest): Interface | string {
  const reading = read(request);
  if (typeof reading === 'string') return reading;
  const { program } = reading;
  const functionName = request.call.function;
  try {
    const shapes = inputsOf(program, functionName).map(({ name, alias, kind, layout, stride }) => ({
      name,
      alias,
      kind,
      stride,
      slots: layout && layout.elements <= LIMITS.seededWords ? slotsOf(layout) : [],
    }));
    const linkage = functionName === undefined ? undefined : linkageNamed(program.module, functionName);
    return { shapes, threads: threadCountOf(program, functionName), linkage };
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    if (functionName === undefined || candidatesFor(program.module, functionName).length === 0) return error.message;
    throw new Refusal(`cannot run this: ${error.message}`);
  }
}

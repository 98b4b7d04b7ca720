/** What a snapshot's label says. With several entry points or targets, one dump holds several linked programs. */

const UNLINKED_LABEL = 'LOWER-TO-IR';

interface Labelled {
  readonly label: string | undefined;
}

export const isUnlinked = ({ label }: Labelled): boolean => label === UNLINKED_LABEL;

export const IS_PROVISIONAL = 'This snapshot is not linked yet, so inferred sizes and IDs are provisional.';

/** A snapshot with no label may be anything, so it is neither unlinked nor linked. */
export const isLinked = (snapshot: Labelled): boolean => snapshot.label !== undefined && !isUnlinked(snapshot);

/** `simplifyIR` for `AFTER simplifyIR`. Any other label stays as it is. */
export const passNameOf = (label: string): string => label.replace(/^AFTER /, '');

/** The pass of slangc that a snapshot was printed before or after. Its passes have names in camel case. */
export const slangPassOf = ({ label = '' }: Labelled): string | undefined =>
  /^(?:AFTER|BEFORE) ([a-z]+[A-Z]\w*)$/.exec(label)?.[1];

/** Passes that slangc may run more than once on one program. */
const REPEATED = new Set([
  'applySparseConditionalConstantPropagation',
  'eliminateDeadCode',
  'eliminatePhis',
  'legalizeEmptyTypes',
  'lowerBufferElementTypeToStorageType',
  'performForceInlining',
  'performMandatoryEarlyInlining',
  'processAutodiffCalls',
  'simplifyIR',
  'simplifyNonSSAIR',
  'specializeFuncsForBufferLoadArgs',
  'specializeModule',
  'unrollLoopsInModule',
]);

/** Slang 2025.23 starts with these, but only for the programs that need them. */
const OPTIONAL_AT_START = new Set([
  'stripDebugInfo',
  'lowerGLSLShaderStorageBufferObjectsToStructuredBuffers',
  'translateGlobalVaryingVar',
  'resolveVaryingInputRef',
]);

const isOptional = (snapshot: Labelled | undefined): boolean =>
  snapshot !== undefined && OPTIONAL_AT_START.has(slangPassOf(snapshot) ?? '');

interface Numbered extends Labelled {
  readonly job: string | undefined;
  program: number | undefined;
}

/** The last that slangc prints of a program. */
const FINAL_LABEL = 'AFTER checkUnsupportedInst';

/** A program starts after the unlinked modules, after the last one's end, and where its first pass runs again. */
export function numberPrograms(snapshots: readonly Numbered[]): void {
  let program = 0;
  let firstLabel: string | undefined;
  snapshots.forEach((snapshot, at) => {
    if (!isLinked(snapshot)) return;
    const last = snapshots[at - 1];
    if (last?.program === undefined || last.label === FINAL_LABEL || last.job !== snapshot.job) {
      program++;
      firstLabel = undefined;
    } else if (snapshot.label === firstLabel && runsOnce(snapshot)) {
      program++;
      for (let back = at - 1; isOptional(snapshots[back]); back--)
        (snapshots[back] as typeof snapshot).program = program;
    }
    if (!isOptional(snapshot)) firstLabel ??= snapshot.label;
    snapshot.program = program;
  });
}

export function runsOnce(snapshot: Labelled): boolean {
  const pass = slangPassOf(snapshot);
  return pass !== undefined && !REPEATED.has(pass);
}

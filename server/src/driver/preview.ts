/** The lowered IR as a document of its own, under comments that say what it is and what it is not. */
import { isError, type Note, type Span } from '../base/diagnostic';
import { oneLine, plural } from '../base/text';
import { Op } from '../ir/opcodes';
import type { Listing } from '../ir/text/printer';
import { MAY_BE_REPLACED } from '../layout/link-time';
import { IS_PROVISIONAL, isLinked, isUnlinked, titleOf } from '../syntax/snapshot-index';
import { directiveFor } from '../target/directives';
import { parseExcerpt, type Excerpt, type ParsedExcerpt } from './excerpt';
import { IS_PARTIAL, lower, type Configuration, type Lowering } from './lowering';

export const SWITCHES_ALREADY_CHOSEN =
  'This snapshot is linked: slangc has already chosen its target switches, for the target that it was run with.';

const LOCAL_VALUES_DIFFER =
  'Interface values have the form that Slang stores in buffers. slangc 2026.16 gives a local one a 4-byte tag in place of the header, and sizes it for only the types that reach it.';

const MAX_LISTED = 10;
const WIDTH = 76;

export interface PreviewRequest {
  readonly snapshot: Excerpt;
  readonly configuration: Configuration;
  readonly fileName: string;
  readonly targetIsAssumed: boolean;
}

export function renderPreview(request: PreviewRequest): Listing {
  const snapshot = parseExcerpt(request.snapshot);
  let hasInterfaceValues = false;
  const lowering = lower(snapshot, request.configuration, {
    gathersFacts: false,
    afterPass: (_, module) => (hasInterfaceValues ||= module.withOpcode(Op.witness_table_id_t).length > 0),
  });
  const header = [directiveFor(request.configuration.target)];
  const headerOrigins: (Span | undefined)[] = [undefined];
  for (const { message, span } of remarksOn(request, snapshot, lowering, hasInterfaceValues)) {
    for (const line of oneLine(message).match(new RegExp(`\\S.{0,${WIDTH}}(?= |$)|\\S+`, 'g')) ?? []) {
      header.push(`// ${line}`);
      headerOrigins.push(span);
    }
  }
  const { text, origins } = lowering.print();
  return { text: [...header, '', text].join('\n'), origins: [...headerOrigins, undefined, ...origins] };
}

function remarksOn(
  request: PreviewRequest,
  snapshot: ParsedExcerpt,
  lowering: Lowering,
  hasInterfaceValues: boolean,
): (Partial<Note> & { message: string })[] {
  const errors = [...lowering.textDiagnostics(), ...lowering.diagnostics].filter(isError);
  const place = snapshot.label === undefined ? request.fileName : `${titleOf(snapshot)} of ${request.fileName}`;
  const sentences = [
    `Lowered from ${place}.`,
    request.targetIsAssumed && 'The target is assumed: the file does not show its own.',
    isLinked(snapshot) && SWITCHES_ALREADY_CHOSEN,
    isUnlinked(snapshot) && IS_PROVISIONAL,
    lowering.mayBeReplaced && MAY_BE_REPLACED,
    lowering.isPartial() && IS_PARTIAL,
    hasInterfaceValues && LOCAL_VALUES_DIFFER,
    errors.length > 0 && `Lowering found ${plural(errors.length, 'error')}. Below is what could be lowered.`,
  ];
  return [
    ...sentences.flatMap((message) => (message ? { message } : [])),
    ...errors.slice(0, MAX_LISTED).map(({ span, code, message }) => ({ span, message: `error ${code}: ${message}` })),
    ...lowering.leftovers().slice(0, MAX_LISTED),
  ];
}

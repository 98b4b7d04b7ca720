/** Hover: picks what to say about the token under the cursor. */
import type { Hover, Position } from 'vscode-languageserver';
import { IS_DAMAGED, IS_PARTIAL } from '../../driver/lowering';
import { describe } from '../../ir/describe';
import { MAY_BE_TOO_SMALL } from '../../layout/layout';
import { MAY_BE_REPLACED } from '../../layout/link-time';
import { IS_PROVISIONAL } from '../../syntax/snapshot-index';
import { cursorAt } from '../model/cursor';
import type { DocumentModel } from '../model/document-model';
import { Measure } from '../model/measure';
import { literalParagraphs } from './literal-hover';
import { codeList, withColumnGaps } from './markdown';
import { nameParagraphs } from './name-hover';
import { opcodeParagraphs } from './opcode-hover';
import { picture } from './picture';
import { shaderParagraph } from './shader-hover';

const CAVEATS = {
  stale: '*Inferred sizes, IDs and implementations are from before your last edit.*',
  provisional: `*${IS_PROVISIONAL}*`,
  'from partial IR': `*${IS_PARTIAL}*`,
  'from IR with errors': `*${IS_DAMAGED}*`,
  'may be too small': `*${MAY_BE_TOO_SMALL}*`,
  'until linked': `*${MAY_BE_REPLACED}*`,
};

const NO_BUFFERS =
  '*This view leaves out the buffers, in which a type may be laid out otherwise. The snapshot has them.*';

function unspecializedNote({ layouts }: Measure): string | undefined {
  const types = [...layouts.capacities.unspecialized].map((type) => describe(type));
  if (types.length === 0) return undefined;
  return `*Sized with an any-value for ${codeList(types)}, as under dynamic dispatch. A specialization has the size of its own argument.*`;
}

const PARAGRAPHS = { name: nameParagraphs, opcode: opcodeParagraphs, literal: literalParagraphs };

export function hover(doc: DocumentModel, position: Position, showsPictures: boolean): Hover | undefined {
  const cursor = cursorAt(doc, position);
  if (!cursor) return undefined;
  const measure = new Measure(doc, cursor.model);
  const context = { doc, model: cursor.model, measure, draw: showsPictures ? picture : () => undefined };
  const [heading, ...body] = PARAGRAPHS[cursor.on](context, cursor);
  // A buffer's layout may carry the same caveat.
  const caveats = measure.caveats.map((caveat) => CAVEATS[caveat]).filter((caveat) => !body.includes(caveat));
  const lack = measure.mayLackBuffers && NO_BUFFERS;
  const text = [heading, ...caveats, unspecializedNote(measure), lack, shaderParagraph(cursor), ...body]
    .filter(Boolean)
    .join('\n\n');
  if (!text) return undefined;
  const value = showsPictures ? withColumnGaps(text) : text;
  return { contents: { kind: 'markdown', value }, range: doc.rangeOf(cursor.span) };
}

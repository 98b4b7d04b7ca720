/** The hover of a literal that encodes something: a capability, a stage, a mangled name. */
import { demangle } from '../../ir/mangling/demangle';
import { infoNamed, is, Op, operandsOf } from '../../ir/opcodes';
import { innermostResult, linkageOf, nameHintOf, stringOf, type Value } from '../../ir/value';
import type { Cursor } from '../model/cursor';
import { decodeOperand } from '../model/magic-numbers';
import type { HoverContext } from './context';
import { code, codeBlock, type Paragraphs } from './markdown';

export function literalParagraphs({ doc }: HoverContext, { value, path, model, item }: Cursor): Paragraphs {
  const opcode = infoNamed(value.literal ?? '');
  if (opcode) return [codeBlock(opcode.name), opcode.summary];
  const [owner, user] = [path.at(-3), path.at(-2)].map((node) => node && model.views.of(item, node));
  if (!user) return [];
  if (owner && is(user, Op.export, Op.import)) return [linkageParagraph(owner, stringOf(operandsOf(user).linkageName))];
  const { release } = doc.host.target(model.range);
  const decoded = decodeOperand(user.op, user.operands.indexOf(value), value, release);
  return decoded ? [`${code(decoded.name)}: the ${decoded.noun} with the number ${value.literal}.`] : [];
}

/** Undefined unless the name can be read in just one way. */
export function linkageParagraph(value: Value, linkageName = linkageOf(value)): string | undefined {
  const decoded = linkageName && demangle(linkageName, nameHintOf(value) ?? nameHintOf(innermostResult(value)));
  return decoded && `Linked as ${code(decoded)}`;
}

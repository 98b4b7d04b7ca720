/** What the names in `// run:` comments stand for. */
import { groupBy, memo } from '../../base/collections';
import { touches, type Span } from '../../base/diagnostic';
import { hintOfGlobal } from '../../diff/identity';
import { locateRunComments } from '../../driver/run/locate-comments';
import { argumentsTakenBy, keysOf, type Parameter } from '../../interpreter/parameters';
import { bareName, displayName } from '../../ir/describe';
import { byOpcode, is, match, Op, operandsOf } from '../../ir/opcodes';
import { SyntaxView } from '../../ir/text/syntax-view';
import { fieldsOf, tupleElements } from '../../ir/types';
import { innermostResult, type Value } from '../../ir/value';
import type { DocumentModel } from './document-model';
import { roleOf, type Role } from './roles';
import type { SnapshotModel } from './snapshot-model';
import { readWords, type Bracket, type Place, type Word } from './run-comment-tokens';

const globalsByRole = new WeakMap<SnapshotModel, Map<Role, SyntaxView[]>>();

export function globalsOf(model: SnapshotModel, role: Role): SyntaxView[] {
  const globals = (): SyntaxView[] => model.tree.items.map((item) => model.views.of(item, item.root));
  return memo(globalsByRole, model, () => groupBy(globals(), roleOf)).get(role) ?? [];
}

export const isNamed = (value: Value | undefined, word: string | undefined): boolean =>
  value !== undefined && (value.name === word || displayName(value) === word);

const KEYWORDS = byOpcode({ Bool: ['true', 'false'], Optional: ['some', 'none'], Result: ['ok', 'error'] });

export const keywordsOf = (type: Value): readonly string[] => KEYWORDS.get(type.op) ?? [];

const isArgumentList = ({ outer }: Bracket): boolean => !outer.bracket && !outer.isResult;

/** The types of the values in one comment. */
export class Call {
  private readonly func: SyntaxView | undefined;
  private readonly parameters: readonly Parameter[];

  constructor(
    private readonly model: SnapshotModel,
    [first]: readonly Word[],
  ) {
    this.func = globalsOf(model, 'function').find((func) => isNamed(func, first?.text));
    this.parameters = this.func ? argumentsTakenBy(this.func) : [];
  }

  /** The parameters or keys that can be named in a bracket. */
  labelsOf(bracket: Bracket): Value[] {
    if (isArgumentList(bracket)) return this.parameters.map(({ declaration }) => declaration);
    const struct = this.typeOf(bracket);
    return struct ? keysOf(struct) : [];
  }

  typeAt({ bracket, index, label, isResult }: Place): Value | undefined {
    if (!bracket) return this.resolved(isResult ? match(this.func?.type, Op.Func)?.result : undefined);
    if (isArgumentList(bracket)) {
      const parameter = label
        ? this.parameters.find((each) => isNamed(each.declaration, label))
        : this.parameters[index];
      return this.resolved(parameter?.type);
    }
    const whole = this.typeOf(bracket);
    return this.resolved(whole && partOf(whole, bracket.word, index, label));
  }

  /** An interface value is written as the struct that it holds. */
  typeOf({ word, outer }: Bracket): Value | undefined {
    const expected = this.typeAt(outer);
    if (expected && expected.op !== Op.interface) return expected;
    const struct = globalsOf(this.model, 'struct').find((each) => isNamed(each, word));
    return struct && innermostResult(struct);
  }

  private resolved(type: Value | undefined): Value | undefined {
    return type && this.model.evaluator.resolve(type);
  }
}

function partOf(whole: Value, word: string | undefined, index: number, label: string | undefined): Value | undefined {
  if (is(whole, Op.Optional)) return operandsOf(whole).value;
  if (is(whole, Op.Result)) return word === 'error' ? operandsOf(whole).error : operandsOf(whole).value;
  if (is(whole, Op.Array, Op.Vec)) return operandsOf(whole).element;
  if (is(whole, Op.tuple_type)) return tupleElements<Value>(whole)[index];
  const fields = fieldsOf<Value>(whole).map(operandsOf);
  return (label ? fields.find(({ key }) => isNamed(key, label)) : fields[index])?.type;
}

interface Named {
  readonly span: Span;
  readonly value: SyntaxView;
  /** For a key, the struct that the comment gives it for. */
  readonly struct: Value | undefined;
}

/** What the word at an offset names, if that is in a run comment and names one value. */
export function namedInRunComment(doc: DocumentModel, offset: number): Named | undefined {
  const model = doc.modelAt(offset);
  const { line } = doc.document.positionAt(offset);
  const wholeLine = doc.spanOf({ start: { line, character: 0 }, end: { line: line + 1, character: 0 } });
  const word = touches(model.range.body, offset) && wordsIn(doc, wholeLine).find(({ span }) => touches(span, offset));
  if (!word) return undefined;
  const named = (values: readonly Value[]): Value[] => values.filter((each) => isNamed(each, word.text));
  const inner = candidatesFor(model, word, true);
  const all = candidatesFor(model, word, false);
  const bare = all.filter(({ name = '' }) => bareName(name) === word.text);
  const [value, other] = new Set([named(inner), named(all), bare].find(({ length }) => length > 0));
  if (!(value instanceof SyntaxView) || other) return undefined;
  const { bracket } = word.place;
  const struct = bracket && value.op === Op.key ? new Call(model, word.comment).typeOf(bracket) : undefined;
  return { span: word.span, value, struct };
}

/** Where to look for the function at `offset`. On a function's name in a run comment, that is its definition. */
export function offsetOfFunction(doc: DocumentModel, offset: number): number {
  const named = namedInRunComment(doc, offset)?.value;
  return named && roleOf(named) === 'function' ? named.origin.start : offset;
}

/** The words in run comments that name `value`. */
export function runCommentUses(doc: DocumentModel, model: SnapshotModel, value: SyntaxView): Word[] {
  const hint = hintOfGlobal(value);
  return wordsThatMayName(doc, model, value, [value.name, bareName(value.name ?? ''), hint]).filter(
    ({ text, candidates }) =>
      hint === undefined || hint === text || !candidates.some((each) => hintOfGlobal(each) === text),
  );
}

/** The words of these spellings that stand where `value` could be named, each with all that could be named there. */
export function wordsThatMayName(
  doc: DocumentModel,
  model: SnapshotModel,
  value: SyntaxView,
  spellings: readonly (string | undefined)[],
): (Word & { candidates: readonly Value[] })[] {
  if (value.parent && value.op !== Op.param && value.op !== Op.struct) return [];
  return wordsIn(doc, model.range.body)
    .filter(({ text }) => spellings.includes(text))
    .map((word) => ({ ...word, candidates: candidatesFor(model, word, value.parent !== undefined) }))
    .filter(({ candidates }) => candidates.includes(value));
}

interface WordInComment extends Word {
  readonly comment: readonly Word[];
}

function wordsIn(doc: DocumentModel, span: Span): WordInComment[] {
  return locateRunComments(doc.source.slice(span), span.start).flatMap(({ content }) => {
    const { words } = readWords(doc.source.slice(content), content.start);
    return words.map((word) => ({ ...word, comment: words }));
  });
}

/** All that could be named where a word stands. `isInner` asks for the struct inside a generic, if one is expected. */
function candidatesFor(
  model: SnapshotModel,
  { role, text, place, comment }: WordInComment,
  isInner: boolean,
): readonly Value[] {
  if (role === 'function') return globalsOf(model, 'function');
  if (role === 'label') return place.bracket ? new Call(model, comment).labelsOf(place.bracket) : [];
  const expected = new Call(model, comment).typeAt(place);
  if (expected && keywordsOf(expected).includes(text)) return [];
  if (expected?.op === Op.struct && !expected.instance && isNamed(expected, text)) return [expected];
  // Two generics may each have a struct of one name inside. The type that is expected says which is meant.
  const generic = isInner && expected?.instance?.generic;
  if (generic && innermostResult(generic).op === Op.struct) return [innermostResult(generic)];
  // An instance of a generic goes by the name of the struct inside it, too.
  return globalsOf(model, 'struct').flatMap((each) => [each, innermostResult(each)]);
}

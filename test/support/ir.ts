import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check as checkText } from '../../server/src/driver/check/check';
import { findProblems } from '../../server/src/driver/check/problems';
import { excerptOf, parseExcerpt } from '../../server/src/driver/excerpt';
import { lower } from '../../server/src/driver/lowering';
import { summarize } from '../../server/src/driver/run/runner';
import { compare, run } from '../../server/src/driver/run/running';
import { printModule } from '../../server/src/ir/text/printer';
import { readModule } from '../../server/src/ir/text/reader';
import { readDirective } from '../../server/src/syntax/directive';
import { checkedSnapshots } from '../../server/src/syntax/snapshot-index';
import { SourceFile } from '../../server/src/syntax/source-file';
import { choiceOfDirective } from '../../server/src/target/directives';
import { chooseTarget } from '../../server/src/target/target';
import { checkNames } from '../../server/src/verify/names';
import { verify } from '../../server/src/verify/verifier';

export const slirFilesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.slir'))
    .sort()
    .map((name) => ({ name, path: join(folder, name), text: readFileSync(join(folder, name), 'utf8') }));

export const example = (name) => readFileSync(`examples/${name}.slir`, 'utf8');

export const chosenFor = (text, choice = {}) => chooseTarget(choice, choiceOfDirective(readDirective(text)));

export const configurationFor = (text, { dispatch = 'switch', ...choice } = {}) => ({
  target: chosenFor(text, choice).target,
  dispatch,
});

export function parse(text) {
  const source = new SourceFile(text);
  return parseExcerpt(excerptOf(source, source.snapshots[0]));
}

export function problemsOf(text, options = {}, otherTargets = []) {
  const source = new SourceFile(text);
  const snapshots = checkedSnapshots(source.snapshots).map((snapshot) => excerptOf(source, snapshot));
  return findProblems({ snapshots, configuration: configurationFor(text, options), otherTargets, lowers: true });
}

export const check = (text, { dispatch, ...choice } = {}) => checkText(text, { choice, dispatch }).diagnostics;

export const textOf = (module) => printModule(module).text;

/** Gives each definition a name of its own, as slangc does. */
export function withUniqueNames(text) {
  const { module } = readModule(parse(text).items());
  return `${printModule(module, (inst) => (inst.name === '_' ? '_' : `%${inst.id}`)).text}\n`;
}

/** Lowers, and after every pass requires a module that verifies as well as before, prints, and parses again. */
export function lowerAndVerify(text, options = {}, passes = undefined) {
  let faults = [];
  let nameFaults = checkNames(parse(text).tree).length;
  const lowering = lower(parse(text), configurationFor(text, options), {
    passes,
    beforePasses: (module) => (faults = verify(module)),
    afterPass(pass, module) {
      const printed = textOf(module);
      const { tree } = parse(printed);
      const names = checkNames(tree);
      const now = verify(module);
      assert.ok(names.length <= nameFaults, `after ${pass}: ${names[0]?.message}\n${printed}`);
      assert.ok(now.length <= faults.length, `after ${pass}: ${now.at(-1)?.message}\n${printed}`);
      assert.equal(textOf(readModule(tree.items).module), printed, `after ${pass}`);
      [faults, nameFaults] = [now, names.length];
    },
  });
  assert.deepEqual(
    lowering.diagnostics.filter(({ code }) => code === 'internal'),
    [],
  );
  return textOf(lowering.module);
}

export const runText = (text, name, args = '', buffers = []) =>
  run(parse(text), configurationFor(text), { function: name, args, buffers }).before;

/** The result of a call, which no pass may change. */
export function runAtEveryStage(text, name, args = '', options = {}) {
  const { comparisons, diagnostics } = compare(
    parse(text),
    configurationFor(text, options),
    [{ function: name, args, buffers: [] }],
    true,
  );
  const [{ before, after, changedBy }] = comparisons;
  assert.deepEqual(diagnostics, [], text);
  assert.equal(before.kind, 'returned', `${summarize(before)}\n${text}`);
  assert.equal(changedBy, undefined, `${changedBy} turns ${summarize(before)} into ${summarize(after)}\n${text}`);
  return before;
}

export const HIGH_LEVEL =
  /\b(?:\w*Existential\w*|lookupWitness|specialize|Result|Optional|tuple_type|AnyValueType|(?:un)?packAnyValue|reinterpret|targetSwitch)\(/;

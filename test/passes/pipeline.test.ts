import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { Analyses } from '../../server/src/analysis/analyses';
import { ControlFlow } from '../../server/src/analysis/control-flow';
import { Dominance } from '../../server/src/analysis/dominators';
import { Reachability } from '../../server/src/analysis/reachability';
import { lower } from '../../server/src/driver/lowering';
import { readSnapshot } from '../../server/src/driver/read';
import { Evaluator } from '../../server/src/ir/evaluate/evaluator';
import { identityOf, newIdentities } from '../../server/src/ir/identity';
import { Op } from '../../server/src/ir/opcodes';
import { PASS_NAMES, SPECIALIZATION } from '../../server/src/passes/pipeline';
import { configurationFor, example, parse, slirFilesIn } from '../support/ir';

const lowered = (text, plan) => lower(parse(text), configurationFor(text), plan);
const FILES = [...slirFilesIn('examples'), ...slirFilesIn('test/filetests')];

describe('the pipeline', () => {
  it('has a file for each pass, named after it, and no other', () => {
    const files = readdirSync('server/src/passes').filter((name) => !['pipeline.ts', 'support'].includes(name));
    assert.deepEqual(files.sort(), PASS_NAMES.map((name) => `${name}.ts`).sort());
  });

  it('first runs a pass that another needs', () => {
    const textAfter = (passes) => lowered(example('generics'), { passes }).print().text;
    assert.equal(textAfter(['lower-generics']), textAfter(['specialize-generics', 'lower-generics']));
    assert.notEqual(textAfter(['lower-generics']), textAfter([]));
  });

  it('keeps control flow only across the passes that do not change it', () => {
    for (const { name, text } of FILES) {
      lowered(text, {
        afterPass(pass, module, context) {
          for (const func of module.withOpcode(Op.func)) {
            const blocksBy = (flow) => [...flow.of(func).order.keys()].map(({ id }) => id);
            assert.deepEqual(blocksBy(context.analysis(ControlFlow)), blocksBy(new ControlFlow()), `${name}: ${pass}`);
          }
        },
      });
    }
  });

  it('finds the same diagnostics when it need not finish the code', () => {
    for (const { name, text } of FILES)
      assert.deepEqual(lowered(text, { onlyDiagnoses: true }).diagnostics, lowered(text).diagnostics, name);
  });

  it('caches an analysis until it is invalidated', () => {
    const analyses = new Analyses(readSnapshot(parse(example('dispatch'))).module);
    const reachability = analyses.get(Reachability);
    const dominance = analyses.get(Dominance);
    assert.equal(analyses.get(Reachability), reachability);
    analyses.invalidate([Dominance]);
    assert.equal(analyses.get(Dominance), dominance);
    assert.notEqual(analyses.get(Reachability), reachability);
  });
});

describe('identities', () => {
  const long = (last) => `tuple_type(${'Vec(Float, 4 : Int), '.repeat(200)}${last})`;
  const ARGUMENTS = [
    'Float',
    'Attributed(Float, no_diff)',
    'Array(Attributed(Float, no_diff), 2 : Int)',
    'Array(Float, 2 : Int)',
    'specialize(%g, Float)',
    'specialize(%g, Attributed(Float, no_diff))',
    long('Int'),
    long('UInt'),
  ];
  const TEXT = `let %k : _ = key
    generic %g : Type { block %b(param %T : type_t): struct %S : Type { field(%k, %T) } return_val(%S) }
    ${ARGUMENTS.map((arg, at) => `let %p${at} : specialize(%g, ${arg}) = global_param`).join('\n')}`;
  const typesIn = (module) => module.withOpcode(Op.global_param).map(({ type }) => type);

  it('tell instances apart, and agree between a lowering and an evaluator in another thread', () => {
    const identities = newIdentities();
    const { module } = lowered(TEXT, { passes: SPECIALIZATION });
    const inLowering = typesIn(module).map((type) => identityOf(identities, type));
    assert.equal(new Set(inLowering).size, ARGUMENTS.length);

    const sent = structuredClone(identities);
    const evaluator = new Evaluator();
    const written = typesIn(readSnapshot(parse(TEXT)).module).reverse();
    assert.deepEqual(written.map((type) => identityOf(sent, evaluator.resolve(type))).reverse(), inLowering);
  });
});

import assert from 'node:assert/strict';
import { readDirective } from '../../server/src/syntax/directive';
import { judgeCases, lowestProfileFor } from '../../server/src/target/switch-cases';
import { choiceOfDirective, directiveFor, directiveKeeping } from '../../server/src/target/directives';
import { atomsProvidedBy, chooseTarget, describeChoice, targetLabel } from '../../server/src/target/target';

const verdicts = (choice, ...names) =>
  judgeCases(
    names.map((capability) => ({ capability })),
    chooseTarget(choice).target,
  ).map(({ kind }) => kind);

describe('choosing a target', () => {
  it("lets a directive's default layouts and capabilities overrule the settings", () => {
    const directive = readDirective('// slir: capability=default buffer-layout=default matrix-layout=default\n');
    const settings = { capabilities: ['sm_6_6'], bufferLayout: 'scalar', matrixLayout: 'row' };
    const { target, unknown } = chooseTarget(choiceOfDirective(directive), settings);
    assert.deepEqual([target, unknown], [chooseTarget({}).target, []]);
  });

  it('names a guessed target in a part of a dump, but does not state it', () => {
    const head = directiveKeeping(
      chooseTarget({ provenance: { targets: { value: ['spirv', 'glsl'], evidence: 'a pass' } } }),
    );
    assert.match(head, /It may be spirv/);
    assert.equal(readDirective(head), undefined);
  });

  it('calls no profile detected or assumed', () => {
    assert.match(describeChoice(chooseTarget({ profile: 'sm_6_5' })), /^hlsl \(assumed\) sm_6_5 \(given\),/);
    assert.match(describeChoice(chooseTarget({ target: 'hlsl', profile: 'sm_6_5' })), /^hlsl sm_6_5 \(given\),/);
  });

  it('assumes hlsl and the newest release', () => {
    assert.deepEqual(chooseTarget({}), {
      target: { name: 'hlsl', profile: undefined, capabilities: [], release: '2026.16' },
      targetSource: 'assumed',
      slangSource: 'assumed',
      assumed: true,
      compiledFor: undefined,
      settledFor: { uniforms: 'hlsl' },
      hasInferredSizes: false,
      defaults: [],
      contradictions: [],
      unknown: [],
    });
  });

  it('takes each part from the strongest source, but no profile that was meant for another target', () => {
    const label = (...choices) => targetLabel(chooseTarget(...choices).target);
    assert.equal(label({ profile: 'spirv_1_2' }, { target: 'spirv', profile: 'spirv_1_6' }), 'spirv spirv_1_2');
    assert.equal(label({ target: 'spirv' }, { target: 'hlsl', profile: 'sm_6_5' }), 'spirv');
    assert.equal(label({ target: 'hlsl', profile: 'default' }, { profile: 'sm_6_5' }), 'hlsl');
    assert.deepEqual(chooseTarget({ target: 'metal' }, { profile: 'sm_6_5' }).unknown, []);
  });

  it('gives an unknown name the nearest valid ones', () => {
    const complaint = (choice) => chooseTarget(choice).unknown[0].message;
    assert.match(complaint({ target: 'spriv' }), /Did you mean spirv\?/);
    assert.match(complaint({ target: 'wgsl', profile: 'x' }), /for wgsl\. It has none/);
    assert.match(complaint({ capabilities: ['spvRayQuery'] }), /Did you mean spvRayQueryKHR/);
    assert.match(complaint({ capabilities: ['_sm_6_10'], slang: '2025.23' }), /Slang 2025.23 has no capability/);
  });
});

describe('a profile', () => {
  const atoms = (target, profile) => [...atomsProvidedBy(chooseTarget({ target, profile }).target)].sort();

  it('with a stage provides what its version does', () => {
    for (const profile of ['cs_6_5', 'lib_6_5', 'as_6_5'])
      assert.deepEqual(atoms('hlsl', profile), atoms('hlsl', 'sm_6_5'));
    assert.deepEqual(atoms('glsl', 'glsl_compute'), atoms('glsl', 'glsl_450'));
    assert.deepEqual(atoms('hlsl', 'ps_4_1'), ['_sm_4_0', '_sm_4_1', 'textualTarget']);
  });

  it('of another family provides what it means on the target, or else the default', () => {
    assert.ok(atoms('spirv', 'ps_6_5').includes('spvRayQueryKHR'));
    assert.deepEqual(atoms('spirv', 'metallib_2_4'), atoms('spirv', undefined));
  });

  it('may add capabilities, and must exist', () => {
    const { target } = chooseTarget({ target: 'spirv', profile: 'spirv_1_4+spvRayQueryKHR' });
    assert.deepEqual([target.profile, target.capabilities], ['spirv_1_4', ['spvRayQueryKHR']]);
    for (const profile of ['ms_6_4', 'lib_6_0', 'sm_6_5+nothing'])
      assert.equal(chooseTarget({ profile }).unknown.length, 1);
  });
});

describe('the directive', () => {
  it('carries every choice', () => {
    const choice = { target: 'spirv', profile: 'cs_6_0', slang: '2025.23', bufferLayout: 'dx', matrixLayout: 'row' };
    const { target } = chooseTarget(choice);
    assert.deepEqual([target.bufferLayout, target.matrixLayout], ['dx', 'row']);
    assert.deepEqual(chooseTarget(choiceOfDirective(readDirective(directiveFor(target)))).target, target);
  });
});

describe('the cases of a target switch', () => {
  it('go to the most atoms, and to default only as a last resort', () => {
    assert.deepEqual(verdicts({ profile: 'sm_6_4' }, 'default', 'hlsl', '_sm_6_0', '_sm_6_6', 'glsl'), [
      'outranked',
      'outranked',
      'wins',
      'too-new',
      'meaningless',
    ]);
    assert.deepEqual(verdicts({ target: 'spirv' }, 'default', 'spirv'), ['outranked', 'wins']);
  });

  it('go to the earlier on a tie, unless the later is exactly what is provided', () => {
    assert.deepEqual(verdicts({ profile: 'sm_6_0' }, 'hlsl', 'textualTarget'), ['wins', 'ties']);
    assert.deepEqual(verdicts({}, 'hlsl', 'textualTarget'), ['ties', 'wins']);
  });

  it('count added capabilities', () => {
    assert.deepEqual(verdicts({ target: 'spirv', capabilities: ['spvRayQueryKHR'] }, 'SPV_KHR_ray_query'), ['wins']);
    assert.equal(lowestProfileFor('hlsl_nvapi', chooseTarget({}).target), undefined);
  });
});

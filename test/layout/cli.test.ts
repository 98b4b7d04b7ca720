import assert from 'node:assert/strict';
import { slir } from '../support/cli';
import { snapshot } from '../support/dumps';
import { LINKED_SETTINGS, SETTINGS } from '../support/parameters';

const WITH_CORE = `[export("_ST4core6IFloat")] let %IFloat : Type = interface [export("_ST4mine6IShape")] let %IShape : Type = interface`;

describe('slir layout', () => {
  it('prints bindings, and then the bytes of each buffer', () => {
    const { stdout } = slir('layout - --target hlsl', LINKED_SETTINGS);
    assert.match(stdout, /^parameter +kind +binding\nsettings +constant buffer +b3, space1\n/);
    assert.match(stdout, /settings: 40 bytes \(D3D layout\).* 16 +20 +c +Array\(Float, 2\) +stride 16/s);
  });

  it('exits 1 if a field moves, 0 if none does, and 2 if it cannot tell', () => {
    const moved = slir('layout - --target hlsl --compare spirv', LINKED_SETTINGS);
    assert.match(moved.stdout, /settings +c +at 16, stride 16 +at 32, stride 16/);
    assert.equal(moved.status, 1);
    assert.equal(slir('layout examples/buffers.slir --compare glsl').status, 0);
    assert.equal(
      slir('layout - --compare spirv', `${SETTINGS} let %p : ConstantBuffer(Unheard) = global_param`).status,
      2,
    );
  });

  it('does not call a size declared once slangc has written inferred ones', () => {
    const iface = '[AnyValueSize(8 : Int)] let %IBox : Type = interface\n';
    const dump = snapshot('AFTER simplifyIR', iface) + snapshot('AFTER inferAnyValueSizeWhereNecessary', iface);
    assert.match(slir('layout - --snapshot 1', dump).stdout, /any-value: 8 bytes \(declared\)/);
    assert.match(slir('layout - --snapshot 2', dump).stdout, /any-value: 8 bytes \(recorded\)/);
    assert.match(slir('layout -', snapshot('AFTER lowerTaggedUnionTypes', iface)).stdout, /8 bytes \(recorded\)/);
  });

  it('prints C++', () => {
    assert.match(slir('layout examples/buffers.slir --emit cpp').stdout, /static_assert\(sizeof\(Settings\) == 176/);
  });

  it("leaves the core module out of the tables but not out of the JSON, and lists the user's own first", () => {
    assert.doesNotMatch(slir('layout -', WITH_CORE).stdout, /IFloat/);
    assert.match(slir('layout - --all', WITH_CORE).stdout, /IShape.*IFloat/s);
    const { interfaces, target, targetSource } = JSON.parse(slir('layout - --json', WITH_CORE).stdout);
    assert.deepEqual(
      [interfaces.map(({ label }) => label), target, targetSource],
      [['IShape', 'IFloat'], 'hlsl', 'assumed'],
    );
  });
});

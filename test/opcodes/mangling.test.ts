import assert from 'node:assert/strict';
import { demangle } from '../../server/src/ir/mangling/demangle';

describe('mangled names', () => {
  const DECODED = {
    _S5scene5shadep2pi_v3fo_m2x4hb: 'scene.shade(vector<float, 3>, out matrix<half, 2, 4>) -> bool',
    _S5scene5Light3dimp1pio_5scene3RayVm: 'scene.Light.dim(inout Ray) -> void',
    _S5scene5LightR8_24xinitp1pi_4core5ArrayG2fk12: 'scene.Light.$init(Array<float, 12>)',
    _STR14my_2Dxfile_u105Light: 'my-file_10.Light',
    _SV5scene5Light5power: 'scene.Light.power',
    _SW5scene5Light5scene6ILight: 'Light : ILight',
    key__S5scene6ILight5powerp0pf: 'scene.ILight.power() -> float',
    _S5scene3sumg3TviCGP04core6IFloatp1pi_vK1NGP0GP0: 'scene.sum<…>(vector<T0, N>) -> T0',
    _S5sceneXi05twicep0pi: 'scene.(extension int).twice() -> int',
    _SVR12caf_C3x_A9x11x: 'café1.x',
  };
  for (const [mangled, decoded] of Object.entries(DECODED)) {
    it(decoded, () => assert.equal(demangle(mangled), decoded));
  }

  it('says nothing of a name that can be read in two ways, unless its hint tells them apart', () => {
    // The constraint is `IFoo` and the field `value`, or the constraint is `IFoo.value`.
    const field = '_SV1a3Boxg2TCGP04core4IFoo5value';
    assert.equal(demangle(field), undefined);
    assert.equal(demangle(field, 'value'), 'a.Box<…>.value');
  });

  it('says nothing of what is not mangled, is cut short, or has too many readings', () => {
    for (const name of ['', 'main', '_Sh1f00', '_S5scene5shadep2pi_f', `_S1a1fp9p${'i_1aG91a1aG9'.repeat(45)}`]) {
      assert.equal(demangle(name), undefined, name);
    }
  });
});

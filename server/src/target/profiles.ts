/** The profiles that slangc takes. Each stands for one capability, and any target takes any profile. */
import { meaningOf, type Atoms, type TargetName } from './capabilities';

export const DEFAULT_PROFILE = 'default';

const SHADER_MODELS = '4_0 4_1 5_0 5_1 6_0 6_1 6_2 6_3 6_4 6_5 6_6 6_7 6_8 6_9 6_10'.split(' ');
const GLSL_VERSIONS = '150 330 400 410 420 430 440 450 460'.split(' ');
const SPIRV_VERSIONS = '1_0 1_1 1_2 1_3 1_4 1_5 1_6'.split(' ');
const METAL_VERSIONS = ['2_3', '2_4'];

/** The first version in which a profile can name each stage, as `cs_6_5` and `glsl_vertex_450` do. */
const D3D_STAGES = {
  vs: '4_0',
  ps: '4_0',
  gs: '4_0',
  cs: '4_0',
  hs: '5_0',
  ds: '5_0',
  lib: '6_1',
  ms: '6_5',
  as: '6_5',
};
const GLSL_STAGES = {
  vertex: '150',
  fragment: '150',
  geometry: '150',
  tess_control: '400',
  tess_eval: '400',
  compute: '430',
  mesh: '450',
  task: '450',
};

type Row = readonly [profile: string, capability: string];

const family = (name: string, capability: string, versions: readonly string[]): Row[] =>
  versions.map((version) => [`${name}_${version}`, `${capability}_${version}`]);

const D3D = family('sm', 'DX', SHADER_MODELS);
const GLSL = family('glsl', 'GLSL', GLSL_VERSIONS);
const SPIRV = family('spirv', 'SPIRV', SPIRV_VERSIONS);
const METAL = family('metallib', 'METAL', METAL_VERSIONS);

const D3D_WITH_STAGE = Object.entries(D3D_STAGES).flatMap(([stage, first]) =>
  family(stage, 'DX', SHADER_MODELS.slice(SHADER_MODELS.indexOf(first))),
);

const GLSL_WITH_STAGE = Object.entries(GLSL_STAGES).flatMap(([stage, first]): Row[] => {
  const versions = GLSL_VERSIONS.filter((version) => version >= first && version <= '450');
  return [...family(`glsl_${stage}`, 'GLSL', versions), [`glsl_${stage}`, 'GLSL_450']];
});

const CAPABILITY_OF = new Map([...D3D, ...GLSL, ...SPIRV, ...METAL, ...D3D_WITH_STAGE, ...GLSL_WITH_STAGE]);

export const PROFILE_NAMES: readonly string[] = [...CAPABILITY_OF.keys()];

const USUAL: Readonly<Record<TargetName, readonly Row[]>> = {
  hlsl: D3D,
  glsl: [...GLSL, ...D3D],
  spirv: [...SPIRV, ...GLSL, ...D3D],
  metal: METAL,
  wgsl: [],
  cuda: D3D,
  cpp: [],
  c: [],
};

/** The profiles worth offering for a target: its own family first, and the oldest first within a family. */
export const profilesOf = (target: TargetName): string[] => USUAL[target].map(([profile]) => profile);

/** Whether `profile` is one of those, or the same with a stage. */
export const isUsualProfile = (profile: string, target: TargetName): boolean =>
  USUAL[target].some(([, capability]) => capability === CAPABILITY_OF.get(profile));

/** A profile that means nothing on the target leaves it as it is by default. */
export function atomsOfProfile(profile: string | undefined, target: TargetName): Atoms {
  const capability = CAPABILITY_OF.get(profile ?? DEFAULT_PROFILE) ?? '';
  const byDefault = target === 'spirv' ? 'SPIRV_1_5' : 'textualTarget';
  return meaningOf(capability, target)[0] ?? meaningOf(byDefault, target)[0] ?? new Set();
}

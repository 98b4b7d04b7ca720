/** The values that tell a thread which one it is, under the names that each target has for them. */
import { is, match, Op, operandsOf } from '../ir/opcodes';
import { decorationOf, linkageOf, stringOf, type Value } from '../ir/value';

/** One thread of the only group that runs, which is the first. */
export interface Invocation {
  readonly groupSize: readonly [x: number, y: number, z: number];
  readonly index: number;
}

type SystemValue = (invocation: Invocation) => readonly number[];

const position: SystemValue = ({ groupSize: [x, y], index }) => [
  index % x,
  Math.floor(index / x) % y,
  Math.floor(index / x / y),
];

/** The names of each, for HLSL, GLSL, Metal, WGSL, CUDA and C++. */
const NAMES: readonly (readonly [SystemValue, string])[] = [
  [position, 'SV_DispatchThreadID gl_GlobalInvocationID thread_position_in_grid global_invocation_id'],
  [position, 'SV_GroupThreadID gl_LocalInvocationID thread_position_in_threadgroup local_invocation_id'],
  [position, 'threadIdx groupThreadID'],
  [() => [0, 0, 0], 'SV_GroupID gl_WorkGroupID threadgroup_position_in_grid workgroup_id blockIdx groupID'],
  [({ index }) => [index], 'SV_GroupIndex gl_LocalInvocationIndex thread_index_in_threadgroup local_invocation_index'],
  [({ groupSize }) => groupSize, 'gl_WorkGroupSize threads_per_threadgroup blockDim'],
  [() => [1, 1, 1], 'gl_NumWorkGroups threadgroups_per_grid num_workgroups gridDim'],
];

const BY_NAME = new Map(NAMES.flatMap(([value, names]) => names.split(' ').map((name) => [name.toLowerCase(), value])));

export const systemValueOf = (name: string, invocation: Invocation): readonly number[] | undefined =>
  BY_NAME.get(name.toLowerCase())?.(invocation);

/** Which system value a parameter or a field's key stands for. A target's own name beats the source's semantic. */
export function systemValueNameOf(declaration: Value): string | undefined {
  const layout = match(match(decorationOf(declaration, Op.layout), Op.layout)?.layout, Op.varLayout);
  const recorded = layout?.attributes.find((attribute) => is(attribute, Op.systemValueSemantic));
  const names = [
    stringOf(match(decorationOf(declaration, Op.TargetSystemValue), Op.TargetSystemValue)?.name),
    stringOf(match(decorationOf(declaration, Op.targetIntrinsic), Op.targetIntrinsic)?.definition),
    linkageOf(declaration),
    stringOf(match(decorationOf(declaration, Op.semantic), Op.semantic)?.name),
    stringOf(recorded && operandsOf(recorded).name),
  ];
  return names.find((name) => name !== undefined && BY_NAME.has(name.toLowerCase()));
}

/** Adds up the relative offsets that a dump records into registers, and spells them as each API does. */
import { match, Op } from '../../ir/opcodes';
import type { Value } from '../../ir/value';
import type { TargetName } from '../../target/capabilities';
import { offsetsOf, typeLayoutOf, usesKind, type Binding, type BindingKind } from './recorded';

/** The sum of the offsets of everything around a variable. */
export interface Base {
  readonly offsets: ReadonlyMap<BindingKind, Binding>;
  /** The space, or set, of the innermost parameter block that has its own. */
  readonly space: number;
}

export const TOP_LEVEL: Base = { offsets: new Map(), space: 0 };

const REGISTERS = new Map<BindingKind, string>([
  ['constantBuffer', 'b'],
  ['shaderResource', 't'],
  ['unorderedAccess', 'u'],
  ['samplerState', 's'],
]);

const METAL_SLOTS = new Map<BindingKind, string>([
  ['constantBuffer', 'buffer'],
  ['shaderResource', 'texture'],
  ['samplerState', 'sampler'],
  ['metalArgumentBufferElement', 'id'],
  ['specializationConstant', 'function_constant'],
]);

const isInSpace = (kind: BindingKind): boolean => REGISTERS.has(kind) || kind === 'descriptorTableSlot';

function added({ offsets }: Base, { kind, index, space }: Binding): Binding {
  const outer = offsets.get(kind);
  return { kind, index: index + (outer?.index ?? 0), space: space + (outer?.space ?? 0) };
}

export function bindingsOf(varLayout: Value | undefined, base: Base): Binding[] {
  return offsetsOf(varLayout).map((offset) => {
    const binding = added(base, offset);
    return isInSpace(binding.kind) ? { ...binding, space: binding.space + base.space } : binding;
  });
}

function plus(base: Base, varLayout: Value | undefined): Base {
  const offsets = new Map(base.offsets);
  for (const offset of offsetsOf(varLayout)) offsets.set(offset.kind, added(base, offset));
  return { offsets, space: base.space };
}

function keeping(base: Base, isKept: (kind: BindingKind) => boolean): Base {
  return { ...base, offsets: new Map([...base.offsets].filter(([kind]) => isKept(kind))) };
}

/** Registers count from 0 again in a parameter block that has its own space. */
function groupBase(varLayout: Value, container: Value | undefined, outer: Base): Base {
  const base = plus(outer, varLayout);
  if (!usesKind(typeLayoutOf(container), 'subElementRegisterSpace')) return base;
  const space = base.offsets.get('subElementRegisterSpace')?.index ?? 0;
  return { ...keeping(base, (kind) => !isInSpace(kind)), space };
}

/** The base for the fields of a struct, or of what a constant buffer or parameter block holds. */
export function baseInside(varLayout: Value | undefined, outer: Base): Base {
  const group = match(typeLayoutOf(varLayout), Op.parameterGroupTypeLayout);
  if (!varLayout || !group) return plus(outer, varLayout);
  const base = groupBase(varLayout, group.container, outer);
  const restarts = (kind: BindingKind): boolean => kind === 'uniform' || kind === 'metalArgumentBufferElement';
  return plus(
    keeping(base, (kind) => !restarts(kind)),
    group.element,
  );
}

/** What to bind the variable itself to. A constant buffer's offsets also cover the resources inside it. */
export function ownBindingsOf(varLayout: Value | undefined, outer: Base): Binding[] {
  const all = bindingsOf(varLayout, outer);
  const group = match(typeLayoutOf(varLayout), Op.parameterGroupTypeLayout);
  if (!varLayout || !group || all.length === 0) return all;
  const own = bindingsOf(group.container, groupBase(varLayout, group.container, outer));
  return own.length > 0 ? own : all;
}

/** Such as `b0, space1` or `set 0, binding 2`. */
export function spellBindings(bindings: readonly Binding[], target: TargetName): string {
  // A resource that slangc has moved out of a parameter block names the block's space apart.
  const blockSpace = bindings.find(({ kind }) => kind === 'registerSpace')?.index ?? 0;
  const hasRegister = bindings.some(({ kind }) => isInSpace(kind));
  const shown = bindings.filter(({ kind }) => {
    if (kind === 'subElementRegisterSpace') return !hasRegister;
    return kind !== 'registerSpace' && kind !== 'existentialTypeParam' && kind !== 'existentialObjectParam';
  });
  return shown.map((binding) => spell({ ...binding, space: binding.space + blockSpace }, target)).join('; ');
}

function spell({ kind, index, space }: Binding, target: TargetName): string {
  const set = target === 'wgsl' ? 'group' : 'set';
  const hasSets = target === 'spirv' || target === 'glsl' || target === 'wgsl';
  if (target === 'metal' && METAL_SLOTS.has(kind)) return `${METAL_SLOTS.get(kind)}(${index})`;
  if (REGISTERS.has(kind)) return `${REGISTERS.get(kind)}${index}, space${space}`;
  switch (kind) {
    case 'descriptorTableSlot':
      return `${set} ${space}, binding ${index}`;
    case 'subElementRegisterSpace':
      return hasSets ? `${set} ${index}` : `space${index}`;
    case 'uniform':
      return `byte ${index}`;
    case 'pushConstantBuffer':
      return 'push constant';
    case 'shaderRecord':
      return 'shader record';
    case 'specializationConstant':
      return `constant ID ${index}`;
    case 'inputAttachmentIndex':
      return `input attachment ${index}`;
    default:
      return `${kind} ${index}`;
  }
}

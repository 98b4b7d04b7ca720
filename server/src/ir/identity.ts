/**
 * Identifies a value across models of one snapshot: the lowering's IR, the editor's syntax tree and the
 * interpreter's IR. Values are interned by structure, so two have one number exactly if they are the same.
 * Within one model, use the value itself as the key.
 */
import { memo } from '../base/collections';
import { is, Op, opcodeName } from './opcodes';
import type { Value } from './value';

declare const isIdentity: unique symbol;

export type Identity = number & { readonly [isIdentity]: true };

/** The interning table, keyed by a node's label and the identities of its parts. It can be sent to another thread. */
export type Identities = Map<string, Identity>;

export const newIdentities = (): Identities => new Map();

/** Types share their parts, so without a cache one could take exponential time. */
const caches = new WeakMap<Identities, WeakMap<Value, Identity>>();

/** `value` is an instruction of a specialized module, or a result of `Evaluator.resolve`. */
export function identityOf(identities: Identities, value: Value): Identity {
  const cache = memo(caches, identities, () => new WeakMap<Value, Identity>());
  return memo(cache, value, () => {
    // A value that is defined in terms of itself finds its name here.
    if (value.form !== 'inline') cache.set(value, intern(identities, `name ${value.name}`, []));
    return compute(identities, value);
  });
}

export const identityOfAll = (identities: Identities, values: readonly Value[]): Identity =>
  intern(identities, 'list', values);

function compute(identities: Identities, value: Value): Identity {
  const type = value.type ? [value.type] : [];
  if (value.literal !== undefined) return intern(identities, `literal ${value.literal}`, type);
  if (value.form === 'inline') return intern(identities, opcodeName(value.op), value.operands);

  const { instance } = value;
  if (instance) {
    // What a generic yields is the same value as the `specialize` that asks for it.
    const label = instance.label === undefined ? `member ${value.name}` : opcodeName(Op.specialize);
    return intern(identities, label, [instance.generic, ...instance.args]);
  }
  // Passes make these up, under names that may repeat.
  if (is(value, Op.lookupWitness, Op.thisTypeWitness))
    return intern(identities, `name ${value.name}`, [...type, ...value.operands]);
  // A local's name is unique only within its function.
  const owner = value.parent?.form === 'block' ? value.parent.parent : undefined;
  return intern(identities, `name ${value.name}`, owner ? [owner] : []);
}

function intern(identities: Identities, label: string, parts: readonly Value[]): Identity {
  const key = `${parts.map((part) => identityOf(identities, part)).join()};${label}`;
  return memo(identities, key, () => identities.size as Identity);
}

import { linkageOf, type Value } from '../ir/value';

/** A mangled name starts with `_S`, a letter for its kind, and its module's name after that name's length. */
const IN_CORE_MODULE = /^_S[A-Z]?4(?:core|glsl)/;

/** Whether Slang's own library declares `value`, or the generic that it is an instance of. */
export function isFromCoreModule(value: Value): boolean {
  const linkage = linkageOf(value.instance?.generic ?? value);
  return linkage !== undefined && IN_CORE_MODULE.test(linkage);
}

/** Slang's standard library as a linked dump has it: as target text, as SPIR-V, or as a bare declaration. */
import { displayName } from '../../ir/describe';
import { match, Op } from '../../ir/opcodes';
import { isOfCoreModule, linkageOf, stringOf, type Value } from '../../ir/value';
import { stop, type Datum } from '../datum';
import type { LibraryCall } from '../library-call';
import { FUNCTIONS } from './functions';
import { runTargetText } from './target-text';
import { toDatum } from './values';

export { runSpirvAsm } from './spirv';

export function runGenericAsm(terminator: Value, call: LibraryCall): Datum {
  const operands = match(terminator, Op.GenericAsm);
  return runTargetText(stringOf(operands?.text) ?? stop('GenericAsm has no text'), operands?.arguments ?? [], call);
}

/** An unlinked module only declares what it imports, so its name must say what it does. */
export function runDeclared(call: LibraryCall): Datum {
  const declaration = call.func.instance?.generic ?? call.func;
  // A function of the user's own module may have the name of one in the library. IR written by hand has no linkage.
  const isUsers = linkageOf(declaration) !== undefined && !isOfCoreModule(declaration);
  const implementation = isUsers ? undefined : FUNCTIONS.get(displayName(declaration));
  if (!implementation) return stop(`${displayName(call.func)} has no body here`);
  return toDatum(call, implementation(call, call.args), call.resultType);
}

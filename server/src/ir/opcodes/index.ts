/** Opcodes: one table, from which the passes, the verifier, the interpreter and the editor all take their facts. */
export { Flag } from './definition';
export * from './operands';
export * from './signature';
export * from './table';

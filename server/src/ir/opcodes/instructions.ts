/** Instructions, described. `index.ts` explains the notation. */

const DECLARATIONS = {
  func: 'A function. Its type lists the result first; its parameters are those of its first block.',
  generic: 'A function run at compile time. `specialize` calls it, and it returns a function, type or table.',
  block: 'A run of instructions that ends in a terminator. Its parameters do the job of phis.',
  param: 'A parameter of a block, and so of a function or generic when the block is the first.',
  global_var: 'A mutable global. Its blocks, if it has any, compute its first value.',
  global_param: 'A value that the host supplies: a uniform, a buffer or another resource.',
  'globalConstant(value?)': 'A named constant of the module.',
  key: 'A name with no value, by which a struct field or an interface requirement is found.',
  'builtinRequirementKey(number)': 'The key of a requirement that the compiler knows by number.',
  'field(key: key, type: type)': 'One field of a struct.',
  'witness_table(concreteType?: type)': 'Shows how one type meets each requirement of one interface.',
  'witness_table_entry(key: key, value)': 'The function, type, value or table that meets one requirement.',
  'interface_req_entry(key: key, requirement?: type)': 'One requirement of an interface, and the type it must have.',
  thisTypeWitness: 'Inside an interface, the table of whichever type implements it.',
  'rtti_object(type: type)': 'The run-time description of a type. A decoration records its size.',
  Poison: 'A value that must never be used. At the top of a module it does nothing.',
  'capabilityConjunction(atoms...: capability)': 'A set of capabilities that must all be present.',
  'capabilityDisjunction(alternatives...)': 'Several sets of capabilities, of which any one will do.',
  'Annotation(subject, details...)': 'Ties a fact, such as a derivative, to a value without changing it.',
  CompilerDictionary: "A cache of the compiler's own. It does nothing.",
  GenericSpecializationDictionary: "The compiler's cache of specialized generics. It does nothing.",
  ExistentialFuncSpecializationDictionary: 'Caches functions specialized to the type in an interface value.',
  ExistentialTypeSpecializationDictionary: 'Caches types specialized to the type in an interface value.',
};

const ARITHMETIC = {
  'add(a, b)': 'The sum, element by element. Integers wrap.',
  'sub(a, b)': 'The difference, element by element. Integers wrap.',
  'mul(a, b)': 'The product, element by element. Integers wrap.',
  'div(a, b)': 'The quotient, element by element. Integers round toward zero.',
  'irem(a, b)': 'The remainder of an integer division, with the sign of `a`.',
  'frem(a, b)': 'The remainder of a floating-point division, with the sign of `a`.',
  'shl(value, count)': 'Shifts left. The count may have another type.',
  'shr(value, count)': 'Shifts right, keeping the sign of a signed value. The count may have another type.',
  'and(a, b)': 'The bits set in both.',
  'or(a, b)': 'The bits set in either.',
  'xor(a, b)': 'The bits set in exactly one.',
  'bitnot(value)': 'Flips every bit.',
  'neg(value)': 'Changes the sign.',
  'not(value)': 'True for false, and false for true.',
  'logicalAnd(a, b)': 'True when both are. Both are evaluated.',
  'logicalOr(a, b)': 'True when either is. Both are evaluated.',
  'cmpEQ(a, b)': 'Whether `a` equals `b`, element by element.',
  'cmpNE(a, b)': 'Whether `a` differs from `b`, element by element.',
  'cmpLT(a, b)': 'Whether `a` is less than `b`, element by element.',
  'cmpLE(a, b)': 'Whether `a` is at most `b`, element by element.',
  'cmpGT(a, b)': 'Whether `a` is greater than `b`, element by element.',
  'cmpGE(a, b)': 'Whether `a` is at least `b`, element by element.',
  'select(condition, ifTrue, ifFalse)': 'One of two values, both of which are evaluated.',
};

const CASTS = {
  'intCast(value)': 'Converts an integer or a `Bool` to another such type, extending or truncating it.',
  'floatCast(value)': 'Converts between floating-point types, rounding to the nearest.',
  'castIntToFloat(value)': 'The floating-point number nearest to an integer.',
  'castFloatToInt(value)': 'Drops the fraction of a floating-point number.',
  'CastEnumToInt(value)': "An enum's tag.",
  'CastIntToEnum(value)': 'The enum with this tag.',
  'CastPtrToInt(pointer)': "A pointer's address.",
  'CastIntToPtr(address)': 'A pointer to this address.',
  'bitCast(value)': 'The same bytes, in natural layout, read as another type of the same size.',
  'reinterpret(value)': 'Packs a value and unpacks it as another type, padding with zeros or truncating.',
  'packAnyValue(value)': "Stores a value's bytes in an any-value.",
  'unpackAnyValue(anyValue)': 'Reads a value from the leading bytes of an any-value.',
  'sizeOf(type: type, rules?)': "A type's size in bytes.",
  'alignOf(type: type, rules?)': "A type's alignment in bytes.",
  'TypeEquals(a: type, b: type)': 'Whether two types are the same.',
};

const AGGREGATES = {
  'makeVector(parts...)': 'A vector of these scalars and the elements of these vectors.',
  'MakeVectorFromScalar(value)': 'A vector with the same value in every element.',
  'makeMatrix(parts...)': 'A matrix of these scalars or rows, row by row.',
  'makeMatrixFromScalar(value)': 'A matrix with the same value in every element.',
  'makeArray(elements...)': 'An array of these elements.',
  'makeArrayFromElement(value)': 'An array with the same value in every element.',
  'makeStruct(fields...)': 'A struct, from a value for each field in order.',
  'makeTuple(elements...)': 'A tuple of these elements.',
  'getTupleElement(tuple, index)': 'One element of a tuple.',
  'get_field(struct, key: key)': 'The value of one field.',
  'getElement(aggregate, index)': 'One element of an array or vector, or one row of a matrix.',
  'updateElement(aggregate, value, path...)': 'A copy of an aggregate with one part replaced.',
  'swizzle(source, indices...)': 'Elements of a vector or tuple, in the order given.',
  'swizzleSet(base, source, indices...)': 'A copy of a vector with some elements replaced.',
  defaultConstruct: 'The zero value of its type.',
  LoadFromUninitializedMemory: 'The value of a variable that nothing has written.',
  'makeResultValue(value)': 'A `Result` that holds a success.',
  'makeResultError(error)': 'A `Result` that holds an error.',
  'isResultError(result)': 'Whether a `Result` holds an error.',
  'getResultValue(result)': 'The success in a `Result`.',
  'getResultError(result)': 'The error in a `Result`.',
  'makeOptionalValue(value)': 'An `Optional` that holds a value.',
  'makeOptionalNone(default?)': 'An empty `Optional`. Slang 2025 gives it a default value as operand.',
  'optionalHasValue(optional)': 'Whether an `Optional` holds a value.',
  'getOptionalValue(optional)': 'The value in an `Optional`.',
};

const MEMORY = {
  var: 'A new local variable. The result is a pointer to it.',
  'load(pointer, attributes...)': 'The value that a pointer points at.',
  'get_field_addr(pointer, key: key)': 'A pointer to one field of a struct in memory.',
  'getElementPtr(pointer, index)': 'A pointer to one element, or one matrix row, of a value in memory.',
  'rwstructuredBufferGetElementPtr(buffer, index)': 'A pointer to one element of a writable buffer.',
  'structuredBufferLoad(buffer, index)': 'One element of a read-only buffer.',
  'rwstructuredBufferLoad(buffer, index)': 'One element of a writable buffer.',
};

const INTERFACES = {
  'lookupWitness(table, key: key)': 'What a witness table gives for one requirement.',
  'GetSequentialID(table)': "A table's number among those of its interface, as a host would write it.",
  'makeExistential(value, table)': 'An interface value: a concrete value, with the table that says how to use it.',
  'makeExistentialWithRTTI(value, table, rtti)': "An interface value, with its type's description given.",
  'createExistentialObject(id, payload)': "An interface value made from a table's ID and raw bytes.",
  'extractExistentialValue(interfaceValue)': 'The concrete value inside an interface value.',
  'extractExistentialType(interfaceValue)': 'The concrete type inside an interface value, known only at run time.',
  'extractExistentialWitnessTable(interfaceValue)': 'The witness table inside an interface value.',
  'getValueFromBoundInterface(bound)': 'The concrete value inside a `BoundInterface`.',
  'wrapExistential(value, bindings...)': 'Views a value whose interfaces are bound as one whose interfaces are not.',
  'IsType(value, valueTable, type: type, typeTable)': 'The `is` test: whether the two tables are the same.',
};

const DERIVATIVES = {
  'FuncTypeOf(function)': 'The type of a function.',
  'ForwardDifferentiate(function, details...)': 'The function that carries derivatives from inputs to outputs.',
  'LegacyBackwardDifferentiate(parts...)': 'A backward derivative as one function, put together from its phases.',
  'BackwardDifferentiatePrimal(function, details...)': 'The phase of a backward derivative that runs the function.',
  'BackwardRemat(function, details...)': 'The phase of a backward derivative that recomputes what was not saved.',
  'BackwardDifferentiatePropagate(function, details...)': 'The phase that carries derivatives back to the inputs.',
};

export const PURE = {
  ...DECLARATIONS,
  ...ARITHMETIC,
  ...CASTS,
  ...AGGREGATES,
  ...MEMORY,
  ...INTERFACES,
  ...DERIVATIVES,
};

export const EFFECTS = {
  'call(callee, arguments...)': 'Calls a function.',
  'store(pointer, value, attributes...)': 'Writes a value where a pointer points.',
  'swizzledStore(pointer, source, indices...)': 'Writes some elements of a vector in memory.',
  'rwstructuredBufferStore(buffer, index, value)': 'Writes one element of a buffer.',
};

export const TERMINATORS = {
  'return_val(value)': 'Returns from a function, or gives the result of a generic.',
  'unconditionalBranch(target: block, arguments...)': "Jumps. The arguments become the target's parameters.",
  'loop(target: block, break: structure, continue: structure, arguments...)':
    'Jumps into a loop. `break` and `continue` only record its structure.',
  'ifElse(condition, then: block, else: block, merge: structure)':
    'Jumps to one of two blocks. `merge` only records where they meet.',
  'conditionalBranch(condition, then: block, else: block)': 'Jumps to one of two blocks, with no structure.',
  'switch(value, break: structure, default: block, case..., target...: block)':
    'Jumps to the block whose case equals the value, or else to `default`.',
  'targetSwitch(break: structure, case...: capability, target...: block)':
    'Keeps the one block whose capability suits the target best. Case 0 is the default.',
  'GenericAsm(text, arguments...)': "Stands for the whole function, as text in the target's own language.",
  'yield(value)': 'Gives one element of an expanded pack.',
  'throw(error)': 'Leaves the function with an error.',
  'tryCall(success: block, failure: block, callee, arguments...)': 'Calls a function that may throw.',
  'defer(deferred: block, merge: block, scope: block)': 'Puts a block off until its scope ends.',
  unreachable: 'Marks a place that control never comes to.',
  missingReturn: 'Marks a place where a function ends without a value.',
};

/** Interface values, and the sets, tags and tagged unions that slangc's type-flow analysis turns them into. */
import { Flag, op } from '../definition';

const { Pure, RunTimeType, Strict, TypeQuery } = Flag;

export const INTERFACES = {
  lookupWitness: op('table, key: key', 'What a witness table gives for one requirement.', Pure | RunTimeType | Strict),
  GetSequentialID: op(
    'table',
    "A table's number among those of its interface, as a host would write it.",
    Pure | Strict,
  ),
  makeExistential: op(
    'value, table',
    'An interface value: a concrete value, with the table that says how to use it.',
    Pure | Strict,
  ),
  makeExistentialWithRTTI: op(
    'value, table, rtti',
    "An interface value, with its type's description given.",
    Pure | Strict,
  ),
  createExistentialObject: op('id, payload', "An interface value made from a table's ID and raw bytes.", Pure | Strict),
  extractExistentialValue: op('interfaceValue', 'The concrete value inside an interface value.', Pure | Strict),
  extractExistentialType: op(
    'interfaceValue',
    'The concrete type inside an interface value, known only at run time.',
    Pure | RunTimeType | Strict,
  ),
  extractExistentialWitnessTable: op('interfaceValue', 'The witness table inside an interface value.', Pure | Strict),
  isNullExistential: op('interfaceValue', 'Whether an interface value holds nothing.', Pure),
  getValueFromBoundInterface: op('bound', 'The concrete value inside a `BoundInterface`.', Pure | Strict),
  wrapExistential: op(
    'value, bindings...',
    'Views a value whose interfaces are bound as one whose interfaces are not.',
    Pure | Strict,
  ),
  IsType: op(
    'value, valueTable, type: type, typeTable',
    'The `is` test: whether the two tables are the same.',
    Pure | Strict | TypeQuery,
  ),
  FuncTypeOf: op('function', 'The type of a function.', Pure | Strict),
  SpecializeExistentialsInFunc: op(
    'function, bindings...',
    'A function, for what each of its interface parameters may hold.',
    Pure,
  ),
  SpecializeExistentialsInType: op(
    'type: type, bindings...',
    'A type, for what each of its interface fields may hold.',
    Pure,
  ),
  TypeSet: op('elements...: type', 'The types that a value may have.', Pure),
  WitnessTableSet: op('elements...', 'The witness tables that a value may be.', Pure),
  FuncSet: op('elements...', 'The functions that a value may be.', Pure),
  GenericSet: op('elements...', 'The generics that a value may be.', Pure),
  NoneTypeElement: op('', 'In a set of types, stands for an empty `Optional`.', Pure),
  NoneWitnessTableElement: op('', 'In a set of tables, stands for an empty `Optional`.', Pure),
  UnboundedTypeElement: op('interface: type', 'In a set, stands for any type that implements the interface.', Pure),
  UnboundedWitnessTableElement: op('interface: type', 'In a set, stands for any table of the interface.', Pure),
  UnboundedFuncElement: op('type?: type', 'In a set, stands for any function of the type.', Pure),
  UnboundedGenericElement: op('', 'In a set, stands for any generic.', Pure),
  UninitializedTypeElement: op('interface: type', 'In a set, stands for the type of an uninitialized value.', Pure),
  UninitializedWitnessTableElement: op(
    'interface: type',
    'In a set, stands for the table of an uninitialized value.',
    Pure,
  ),
  GetTagOfElementInSet: op('element, set', 'The tag that picks this element of a set.', Pure),
  GetElementFromTag: op('tag', 'The element of its set that a tag picks.', Pure),
  GetTagForSuperSet: op('tag', 'The tag of the same element in a larger set.', Pure),
  GetTagForSubSet: op('tag', 'The tag of the same element in a smaller set.', Pure),
  GetTagForMappedSet: op(
    'tag, key: key',
    '`lookupWitness` on tags: the tag of what the picked table has for a key.',
    Pure,
  ),
  GetTagForSpecializedSet: op(
    'tag, arguments...',
    "`specialize` on tags: the tag of the picked generic's instance.",
    Pure,
  ),
  GetTagFromSequentialID: op('interface: type, id', 'The tag of the table that has this ID in the interface.', Pure),
  GetSequentialIDFromTag: op('interface: type, tag', 'The ID, in the interface, of the table that a tag picks.', Pure),
  GetDispatcher: op(
    'tables, key: key, bindings...',
    'A function that takes a tag first, and calls what that table has for the key.',
    Pure,
  ),
  GetSpecializedDispatcher: op(
    'tables, key: key, arguments...',
    '`GetDispatcher` for a generic requirement, with its arguments.',
    Pure,
  ),
  MakeTaggedUnion: op(
    'typeTag, tableTag, value',
    'An interface value, as tags for its type and table and the value itself.',
    Pure,
  ),
  GetTagFromTaggedUnion: op('union', "The tag of a tagged union's witness table.", Pure),
  GetTypeTagFromTaggedUnion: op('union', "The tag of a tagged union's type.", Pure),
  GetValueFromTaggedUnion: op('union', 'The value inside a tagged union.', Pure),
  CastInterfaceToTaggedUnionPtr: op(
    'pointer, tables?, types?',
    'Views an interface value in memory as a tagged union over these sets.',
    Pure,
  ),
  extractTaggedUnionTag: op('union', 'The tag of a union, in an older form of dynamic dispatch.'),
  extractTaggedUnionPayload: op('union', 'The value of a union, in an older form of dynamic dispatch.'),
};

/** A stream in the style of slangc's, in which the host asks for instances of generic tables. */
import { createHash } from 'node:crypto';

const digest = (...parts) => createHash('sha1').update(parts.join('')).digest('hex');
const MARKS = '[keepAlive] [hlslExport] [DynamicDispatchWitnessDecoration]';

const INTERFACE = `let %weigh : _ = key
let %needsWeigh : _ = interface_req_entry(%weigh, Func(UInt, this_type(%IItem)))
[AnyValueSize(4 : Int)] [export("_STItem")] [nameHint("IItem")] let %IItem : Type = interface(%needsWeigh)`;

const plain = (name, weight, decoration = '') => `[export("_ST${name}")] [nameHint("${name}")] struct %${name} : Type;
func %${name}_weigh : Func(UInt, %${name}) { block %b(param %this : %${name}): return_val(${weight} : UInt) }
${MARKS} ${decoration} [export("_SW${name}")] witness_table %${name}Table : witness_table_t(%IItem)(%${name}) { witness_table_entry(%weigh, %${name}_weigh) }`;

/** `Stack<T : IItem, let N : uint>` weighs N times what a T does. */
const STACK = `let %top : _ = key
[export("_STStack")] generic %stack : Type
{
block %b(param %T : type_t, param %N : UInt, param %table : witness_table_t(%IItem)):
    [nameHint("Stack")] struct %Stack : Type { field(%top, Array(%T, %N)) }
    return_val(%Stack)
}
[export("_SWStack")] generic %stackTable : witness_table_t(%IItem)
{
block %b(param %T : type_t, param %N : UInt, param %table : witness_table_t(%IItem)):
    func %Stack_weigh : Func(UInt, specialize(%stack, %T, %N, %table))
    {
    block %c(param %this : specialize(%stack, %T, %N, %table)):
        let %all : Array(%T, %N) = get_field(%this, %top)
        let %first : %T = getElement(%all, 0 : Int)
        let %method : Func(UInt, %T) = lookupWitness(%table, %weigh)
        let %one : UInt = call %method(%first)
        let %total : UInt = mul(%one, %N)
        return_val(%total)
    }
    witness_table %made : witness_table_t(%IItem)(specialize(%stack, %T, %N, %table)) { witness_table_entry(%weigh, %Stack_weigh) }
    return_val(%made)
}`;

const MAIN = `[entryPoint(6 : Int, "main")] func %main : Func(UInt, UInt)
{
block %entry(param %id : UInt):
    let %item : %IItem = createExistentialObject(%id, 0 : UInt)
    let %T : Type = extractExistentialType(%item)
    let %table : witness_table_t(%IItem) = extractExistentialWitnessTable(%item)
    let %self : %T = extractExistentialValue(%item)
    let %method : Func(UInt, %T) = lookupWitness(%table, %weigh)
    let %weight : UInt = call %method(%self)
    return_val(%weight)
}`;

const id = (number) => `[SequentialIDDecoration(${number} : UInt)]`;

// A struct's name leaves out the table, which the struct does not use.
const STACK_OF_PEBBLES = `_STStackG${digest('_STPebble', 3)}`;
const INNER_TABLE = `_SWStackG${digest('_STPebble', 3, '_SWPebble')}`;
const OUTER_TABLE = `_SWStackG${digest(STACK_OF_PEBBLES, 2, INNER_TABLE)}`;

const late = (isDealt) => `${INTERFACE}
[export("${STACK_OF_PEBBLES}")] [nameHint("Stack")] struct %Inner : Type;
[nameHint("Stack")] struct %Outer : Type;
${MARKS} ${isDealt ? id(1) : ''} [export("${OUTER_TABLE}")] witness_table %outer : witness_table_t(%IItem)(%Outer);
${MARKS} ${isDealt ? id(0) : ''} [export("${INNER_TABLE}")] witness_table %inner : witness_table_t(%IItem)(%Inner);
${plain('Pebble', 5, isDealt ? id(2) : '')}
${plain('Rock', 70, id(9))}`;

const snapshot = (label, text) => `### AFTER ${label}:\n${text}\n###\n`;

/** The first linked snapshot, which shows neither instance. */
export const LINKED = snapshot(
  'validateAndRemoveAssumeAddress',
  [INTERFACE, plain('Pebble', 5), STACK, plain('Rock', 70, id(9)), MAIN].join('\n'),
);

/** `Stack<Pebble, 3>` has ID 0, `Stack<Stack<Pebble, 3>, 2>` has 1, `Pebble` has 2, and `Rock` is pinned to 9. */
export const CONFORMANCES =
  LINKED + snapshot('lowerReinterpret', late(false)) + snapshot('lowerSequentialIDTagCasts', late(true));

/** Small dumps in the compiler's own style, made up for the tests. */

export const snapshot = (label, body) => `### ${label}:\n${body}###\n`;

/** `Light.shade`, which computes with these opcodes in turn. Its numbered names start at `first`. */
export function shade(first, ...ops) {
  const steps = ops.map(
    (op, at) => `\tlet  %${first + at + 1}\t: UInt\t= ${op}(${at ? `%${first + at}` : '%x'}, 3 : UInt)\n`,
  );
  return `[export("_S5Light5shade")]
[nameHint("Light.shade")]
func %Lightx5Fshade\t: Func(UInt, UInt)
{
block %${first}(
\t\t[nameHint("x")]
\t\tparam %x\t: UInt):
${steps.join('')}\treturn_val(%${first + ops.length})
}
`;
}

export const helper = (first) =>
  `[nameHint("helper")]\nfunc %helper\t: Func(Void)\n{\nblock %${first}:\n\treturn_val(void_constant)\n}\n`;

export const WARNING = 'warning[E30081]: implicit conversion not recommended\n --> light.slang:4:9\n';

/** Six snapshots: the third only renumbers and reorders, the fourth is the same text, and the last loses `helper`. */
export const STREAM = [
  snapshot('LOWER-TO-IR', shade(1, 'add') + helper(9)),
  snapshot('AFTER linkIR', shade(1, 'add', 'mul') + helper(9)),
  snapshot('AFTER renumber', helper(1) + shade(20, 'add', 'mul')),
  snapshot('AFTER idle', helper(1) + shade(20, 'add', 'mul')),
  WARNING + snapshot('AFTER simplifyIR', helper(1) + shade(5, 'add', 'xor', 'mul')),
  snapshot('AFTER eliminateDeadCode', shade(1, 'add', 'xor', 'mul')),
].join('');

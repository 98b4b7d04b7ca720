/** Reads the three files in which Slang lists its opcodes, capabilities and profiles. */

export interface SlangOpcode {
  readonly name: string;
  /** The groups that it is in, outermost first, such as `Type` and `BasicType`. */
  readonly groups: readonly string[];
}

interface LuaTable {
  readonly positional: LuaTable[];
  readonly named: [key: string, table: LuaTable][];
}

/** The table after `local insts =`, with only those of its values that are tables too. */
function readLuaTable(lua: string): LuaTable {
  const root: LuaTable = { positional: [], named: [] };
  const open = [root];
  const start = /^local insts\s*=\s*\{/m.exec(lua);
  const body = start ? lua.slice(start.index + start[0].length) : '';
  const tokens = /--\[\[[^]*?\]\]|--.*|(?:(\w+)|\["([^"]+)"\])\s*=\s*\{|"[^"]*"|[{}]/g;
  for (const [token, word, quoted] of body.matchAll(tokens)) {
    const parent = open.at(-1);
    if (!parent) break;
    if (token === '}') open.pop();
    if (token.startsWith('--') || !token.endsWith('{')) continue;
    const table: LuaTable = { positional: [], named: [] };
    const key = word ?? quoted;
    if (key) parent.named.push([key, table]);
    else parent.positional.push(table);
    open.push(table);
  }
  return root;
}

/** Each entry is `{ name = { … } }`. One that holds further entries is a group, and no opcode. */
export function readOpcodes(lua: string): SlangOpcode[] {
  const entriesOf = (table: LuaTable): LuaTable['named'] => table.positional.flatMap(({ named }) => named);
  const opcodesIn = (table: LuaTable, groups: string[]): SlangOpcode[] =>
    entriesOf(table).flatMap(([name, body]) =>
      entriesOf(body).length > 0 ? opcodesIn(body, [...groups, name]) : [{ name, groups }],
    );
  return some(opcodesIn(readLuaTable(lua), []), 'opcodes');
}

/** In the order of their numbers, which count from 1: atoms, then abstract capabilities, then aliases. */
export function readCapabilities(capdef: string): string[] {
  const definitions = [...withoutComments(capdef).matchAll(/\b(def|abstract|alias)\s+(\w+)/g)];
  const namesOf = (keyword: string): string[] =>
    definitions.flatMap(([, each, name = '']) => (each === keyword ? name : []));
  return some(['def', 'abstract', 'alias'].flatMap(namesOf), 'capabilities');
}

export function readProfiles(header: string): string[] {
  const uses = withoutComments(header).matchAll(/^(PROFILE|PROFILE_ALIAS|P)\((.*)\)/gm);
  const names = [...uses].map(([, macro, list = '']) => {
    const args = list.split(',').map((arg) => arg.trim());
    if (macro === 'P') return `glsl_${args[1]}_${args.at(-1)}`;
    return (macro === 'PROFILE' ? args[1] : args[2]) ?? '';
  });
  return some([...new Set(names)], 'profiles');
}

const withoutComments = (text: string): string => text.replace(/\/\*[^]*?\*\/|\/\/.*/g, '');

/** A file whose form has changed must not pass as one with nothing new. */
function some<T>(found: T[], what: string): T[] {
  if (found.length === 0) throw new Error(`found no ${what}, so Slang now lists them in another form`);
  return found;
}

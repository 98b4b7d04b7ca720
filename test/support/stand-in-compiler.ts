/** A program that stands in for slangc: it notes its arguments, replays a dump, and ends as it is told. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function standInCompiler(folder, dump, ending = '') {
  const path = join(folder, 'stand-in-slangc');
  const argumentsPath = join(folder, 'arguments.json');
  const script = `#!${process.execPath}
const fs = require('fs');
fs.writeFileSync(${JSON.stringify(argumentsPath)}, JSON.stringify(process.argv.slice(2)));
fs.writeSync(1, 'void generated() {}\\n');
fs.writeSync(2, ${JSON.stringify(dump)});
${ending}`;
  writeFileSync(path, script, { mode: 0o755 });
  return { path, argumentsPath };
}

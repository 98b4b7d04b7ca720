import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

const GENERATED = new Set(['.git', 'node_modules', 'dist']);

const pathsIn = (folder) =>
  readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !GENERATED.has(name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? [path, ...pathsIn(path)] : [path];
    });

/** Stricter than Windows itself, so that the output of a mistyped shell command is caught too. */
const isPortable = (name) => /^[\w.-]*[\w-]$/.test(name) && !/^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i.test(name);

describe('the repository', () => {
  const paths = pathsIn('.');

  it('has only file names that every system can check out', () => {
    for (const name of ['Shrunk 49 time(s)', 'a\\n"b', 'aux.ts', 'notes.']) assert.ok(!isPortable(name), name);
    assert.deepEqual(
      paths.filter((path) => !path.split(/[\\/]/).every(isPortable)),
      [],
    );
  });

  it('has no two paths that differ only in case', () =>
    assert.equal(new Set(paths.map((path) => path.toLowerCase())).size, paths.length));
});

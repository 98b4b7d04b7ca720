/** Other editors, set up as the docs say, with `slir` on their PATH. */
import { readFileSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { scratchFolder, SLIR } from '../support/cli';

/** Where current releases of Neovim and Helix are installed. */
export const EDITORS = join(process.env.EDITORS_PREFIX ?? join(homedir(), '.cache/slang-ir/editors'), 'bin');

export const setUpsIn = (language) =>
  [...readFileSync('docs/editor.md', 'utf8').matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(
    ([, text]) => text,
  );

export function editorHome() {
  const folder = scratchFolder();
  symlinkSync(SLIR, join(folder, 'slir'));
  const homes = ['CONFIG', 'CACHE', 'DATA', 'STATE'].map((kind) => [`XDG_${kind}_HOME`, folder]);
  return { folder, env: { ...process.env, ...Object.fromEntries(homes), PATH: folder + delimiter + process.env.PATH } };
}

// Bundles the extension, the server, its worker and the command line into dist/.
import { build } from 'esbuild';

const debug = process.argv.includes('--sourcemap');

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  outdir: 'dist',
  external: ['vscode'],
  minify: !debug,
  sourcemap: debug,
  logLevel: 'warning',
};

await Promise.all([
  build({ ...common, entryPoints: { slir: 'server/src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
]);

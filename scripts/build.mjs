// Bundles the extension, the server, its worker and the command line into dist/.
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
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
  metafile: true,
  logLevel: 'warning',
};

const forBrowser = { ...common, platform: 'browser', target: 'es2023', format: 'iife', outdir: 'dist/web' };

// Each folder in client/src/pages is the script of one webview.
const pages = Object.fromEntries(
  readdirSync('client/src', { recursive: true }).flatMap((path) => {
    const name = /^pages[\\/]([^\\/]+)[\\/]main\.ts$/.exec(path)?.[1];
    return name ? [[name, `client/src/${path}`]] : [];
  }),
);

const results = await Promise.all([
  build({ ...common, entryPoints: { slir: 'server/src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  build({
    ...common,
    entryPoints: {
      extension: 'client/src/extension.ts',
      server: 'server/src/lsp/main.ts',
      worker: 'server/src/lsp/worker.ts',
      library: 'server/src/driver/index.ts',
    },
  }),
  build({ ...forBrowser, outdir: 'dist/pages', entryPoints: pages }),
  build({
    ...forBrowser,
    entryPoints: { server: 'server/src/lsp/web-main.ts', worker: 'server/src/lsp/web-worker.ts' },
  }),
  build({ ...forBrowser, format: 'cjs', entryPoints: { extension: 'client/src/browser.ts' } }),
]);
chmodSync('dist/slir.js', 0o755);

// The bundles hold other people's libraries, whose licences must go with them.
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const libraries = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
const notices = [...libraries].sort().flatMap((folder) =>
  readdirSync(folder)
    .filter((file) => /^licen[sc]e/i.test(file))
    .map((file) => `${folder.replace(/^.*node_modules\//, '')}\n\n${readFileSync(`${folder}/${file}`, 'utf8')}`),
);
writeFileSync('dist/NOTICES.txt', notices.join(`\n${'-'.repeat(80)}\n`));

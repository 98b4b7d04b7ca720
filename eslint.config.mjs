import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

/** A layer may import only from those before it. */
const LAYERS = [
  'base',
  'syntax',
  'ir',
  'target',
  'layout',
  'analysis',
  'verify',
  'passes',
  'interpreter',
  'diff',
  'driver',
  'features',
  'host',
  'lsp',
  'cli',
];

/** The interpreter judges the passes, so it must not lean on them. */
const ALSO_FORBIDDEN = { interpreter: ['passes'] };

const layerRules = LAYERS.map((layer, at) => {
  const forbidden = [...LAYERS.slice(at + 1), ...(ALSO_FORBIDDEN[layer] ?? [])];
  const isPure = at < LAYERS.indexOf('host');
  const patterns = [
    forbidden.length > 0 && {
      regex: `^(\\.\\./)+(${forbidden.join('|')})(/|$)`,
      message: `${layer} comes before that layer.`,
    },
    {
      regex: isPure ? '^(node:|vscode$|vscode-languageserver/node)' : '^vscode$',
      message: 'Only host, lsp and cli may use Node, and only the client VS Code.',
    },
  ];
  return {
    files: [`server/src/${layer}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns: patterns.filter(Boolean) }],
      'no-restricted-globals': ['error', ...(isPure ? ['process', 'Buffer', 'require', 'setTimeout'] : ['require'])],
    },
  };
});

export default defineConfig(
  { ignores: ['dist/'] },
  js.configs.recommended,
  ts.configs.recommended,
  { files: ['**/*.mjs'], languageOptions: { globals: { console: 'readonly', process: 'readonly' } } },
  {
    files: ['client/src/**', 'server/src/**'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  {
    files: ['client/src/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: 'server/src/(?!protocol(/|$))', message: 'The client knows only the protocol.' }] },
      ],
    },
  },
  layerRules,
);

// ESLint keeps the layers in order. This refuses import cycles inside a layer, even those of types alone.
export default {
  forbidden: [{ name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } }],
  options: {
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    includeOnly: '^(client|server)/src',
  },
};

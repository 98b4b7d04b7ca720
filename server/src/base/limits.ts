/** Every bound on what an input may ask for. `docs/limits.md` explains each one. */
export const LIMITS = {
  /** Parentheses, brackets and braces open at once; also types held inside types. */
  nesting: 200,
  snapshotCharacters: 64 * 1024 * 1024,
  snapshots: 1_000_000,
  /** In one snapshot. The text after the last is not read. */
  syntaxErrors: 10_000,
  /** Of one code and severity, that the verifier reports for one snapshot. */
  faultsOfOneKind: 10_000,
  /** Scalars and aggregates that one bit cast, pack or unpack takes apart. */
  expandedElements: 65_536,
  /** The same, over a whole module. */
  expandedElementsInModule: 1_000_000,
  specializationDepth: 64,
  specializations: 20_000,
  specializedInstructions: 1_000_000,
  /** Nodes in one inline type. Types share parts, so a short text can describe a huge one. */
  typeNodes: 5_000,
  /** Fields and byte ranges that one layout report lists for a shader's parameters. */
  listedFields: 50_000,
  /** Values visited to find which types reach each local interface value. */
  typeFlowSteps: 2_000_000,
  interpreterSteps: 5_000_000,
  /** Of one buffer that a bisection makes up. */
  seededWords: 262_144,
  callDepth: 256,
  /** Runs that follow the ways of branches on uncertain values. Past it, every output counts as uncertain. */
  uncertainRuns: 16,
  /** In the graph that the editor draws. */
  graphBlocks: 2_000,
  runComments: 500,
  /** Functions whose run comments may each get a lowering of their own. */
  runLowerings: 16,
  diagnostics: 500,
  workerSeconds: 60,
  workerMegabytes: 3072,
} as const;

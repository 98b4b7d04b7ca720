import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { loadWASM, OnigScanner, OnigString } from 'vscode-oniguruma';
import { INITIAL, Registry } from 'vscode-textmate';
import manifest from '../../package.json';

/** A text, and the innermost scope of some of its tokens. */
const CASES = [
  ['### AFTER simplifyIR:', { '### AFTER simplifyIR:': 'markup.heading' }],
  [
    '\t@ConstExpr let  %a\t: Vec(Float, 2 : Int)\t= makeVector(1e-05 : Half, -nan : Half)',
    {
      '@ConstExpr': 'storage.modifier',
      let: 'storage.type',
      '%a': 'variable.other',
      Vec: 'support.type',
      makeVector: 'support.function',
      '1e-05': 'constant.numeric',
      '-nan': 'constant.numeric',
    },
  ],
  [
    '[nameHint("a \\" // b")] // c',
    {
      nameHint: 'entity.other.attribute-name',
      '\\"': 'constant.character.escape',
      ' // b"': 'string',
      '// c': 'comment',
    },
  ],
  ['func %f\t: Func(Void)', { func: 'storage.type', '%f': 'entity.name.function' }],
  ['witness_table %t\t: witness_table_t(%I)(Int);', { witness_table: 'storage.type', witness_table_t: 'support.type' }],
  [
    'block %b(\n\t\tparam %p\t: Int):',
    { block: 'keyword.control', '%b': 'entity.name.label', '%p': 'variable.parameter' },
  ],
  [
    '\tstore(%p, <ptr>)\n\treturn_val(void_constant)',
    {
      store: 'support.function',
      '<ptr>': 'constant.language',
      return_val: 'keyword.control',
      void_constant: 'constant.language',
    },
  ],
  [
    'let %r : Int = call %g(true)',
    { call: 'keyword.control', '%g': 'entity.name.function', true: 'constant.language' },
  ],
  ['\t{4108}\tstore(%p, -( : Int64)', { '{4108}': 'comment', store: 'support.function', '-(': 'constant.numeric' }],
  ['// slir: target=spirv', { 'slir:': 'keyword.other', target: 'entity.other.attribute-name' }],
  [
    'error[E41202]: "odd\n6 | let x\n### AFTER a:\nPoison',
    { 'error[E41202]': 'invalid', '6 | let x': 'markup.quote', Poison: 'support.function' },
  ],
];

describe('the TextMate grammar', () => {
  let grammar;

  before(async () => {
    await loadWASM(readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')));
    const registry = new Registry({
      onigLib: Promise.resolve({
        createOnigScanner: (patterns) => new OnigScanner(patterns),
        createOnigString: (text) => new OnigString(text),
      }),
      loadGrammar: async () => JSON.parse(readFileSync(manifest.contributes.grammars[0].path, 'utf8')),
    });
    grammar = await registry.loadGrammar('source.slir');
  });

  for (const [text, expected] of CASES) {
    it(`colours ${JSON.stringify(text)}`, () => {
      const scopes = new Map();
      let stack = INITIAL;
      for (const line of text.split('\n')) {
        const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
        for (const token of tokens) scopes.set(line.slice(token.startIndex, token.endIndex), token.scopes.at(-1));
        stack = ruleStack;
      }
      for (const token in expected)
        assert.ok(scopes.get(token)?.startsWith(expected[token]), `${token} is ${scopes.get(token)}`);
    });
  }

  it('knows the language by its first line', () => {
    const firstLine = new RegExp(manifest.contributes.languages[0].firstLine);
    assert.deepEqual(
      ['### LOWER-TO-IR:', '// slir: target=c', '### A heading', '// other'].map((line) => firstLine.test(line)),
      [true, true, false, false],
    );
  });
});

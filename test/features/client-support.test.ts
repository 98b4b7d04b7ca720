import assert from 'node:assert/strict';
import { completion } from '../../server/src/features/editing/completion';
import { signatureHelp } from '../../server/src/features/editing/signature-help';
import { hover } from '../../server/src/features/hover';
import { code, plain, table } from '../../server/src/features/hover/markdown';
import { plainText } from '../../server/src/features/hover/plain-text';
import {
  actionsOfKinds,
  completionFor,
  hoverFor,
  signatureHelpFor,
  symbolsFor,
} from '../../server/src/features/model/client-support';
import { outline } from '../../server/src/features/navigation/symbols';
import { fixture, mark } from '../support/editor';
import { example } from '../support/ir';

const DISPATCH = example('dispatch');

describe('what a client declares', () => {
  it('gives a hover as text to one that prefers that', () => {
    const { doc, position } = fixture(mark(DISPATCH, 'struct %‸Rect'));
    const contents = (...contentFormat) =>
      hoverFor({ textDocument: { hover: { contentFormat } } }, hover(doc, position, false)).contents;
    assert.equal(contents('markdown', 'plaintext').kind, 'markdown');
    const { kind, value } = contents('plaintext');
    assert.equal(kind, 'plaintext');
    assert.match(value, /^struct %Rect\n[^]*8 bytes[^]*\bcolumns\b/);
    assert.doesNotMatch(value, /[`*|\\]/);
  });

  it("keeps a file's own punctuation as it turns Markdown into text", () => {
    const name = '*a_[b](c)|\\';
    assert.equal(plainText(`**${plain(name)}** ${code('x*y')} [here](file:///a)`), `${name} x*y here`);
    const rows = [
      ['4', plain('a|b')],
      ['**128**', code('c')],
    ];
    assert.equal(plainText(table(['>Size', 'Name'], rows)), 'Size  Name\n   4  a|b\n 128  c');
  });

  it('keeps a bar in code, except in a table, whose cell it would end', () => {
    assert.equal(plainText(code('a | b')), 'a | b');
    assert.equal(plainText(table(['Name'], [[plain('`') + code('a\\|b')]])), 'Name\n`a\\¦b');
  });

  it('gives plain edits and no snippets to one that asks for no more', () => {
    const { doc, position, apply } = fixture('le‸x');
    const { items } = completionFor({}, completion(doc, position));
    assert.deepEqual(
      items.map(({ textEdit }) => apply([textEdit])),
      ['letx'],
    );
  });

  it('names a parameter by its text for one that takes no offsets', () => {
    const { doc, position } = fixture('add(‸');
    const labels = (client) =>
      signatureHelpFor(client, signatureHelp(doc, position)).signatures[0].parameters.map(({ label }) => label);
    assert.deepEqual(labels({}), ['a', 'b']);
    const signatureInformation = { parameterInformation: { labelOffsetSupport: true } };
    assert.deepEqual(labels({ textDocument: { signatureHelp: { signatureInformation } } })[1], [7, 8]);
  });

  it('flattens the outline for one that takes no hierarchy', () => {
    const symbols = outline(fixture(DISPATCH).doc);
    const nested = { textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } } };
    assert.equal(symbolsFor(nested, 'file:///a.slir', symbols), symbols);
    const field = symbolsFor({}, 'file:///a.slir', symbols).find(({ name }) => name === 'height');
    assert.deepEqual([field.containerName, field.location.uri], ['Rect', 'file:///a.slir']);
  });

  it('gives only the kinds of code action that are asked for', () => {
    const actions = [{ kind: 'quickfix' }, { kind: 'source.bisect' }, {}];
    assert.deepEqual(actionsOfKinds(undefined, actions), actions);
    assert.deepEqual(actionsOfKinds(['source'], actions), [{ kind: 'source.bisect' }]);
    assert.deepEqual(actionsOfKinds(['quick', 'refactor'], actions), []);
  });
});

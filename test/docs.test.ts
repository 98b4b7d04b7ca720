import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import manifest from '../package.json';
import { LIMITS } from '../server/src/base/limits';
import { grouped } from '../server/src/base/text';
import { PASS_NAMES, passesThrough } from '../server/src/passes/pipeline';
import { example, lowerAndVerify } from './support/ir';

const page = (name) => readFileSync(`docs/${name}.md`, 'utf8');

const assertNamed = (name, words) =>
  assert.deepEqual(
    words.filter((word) => !page(name).includes(`\`${word}\``)),
    [],
  );

describe('the docs', () => {
  it('name every command, setting, pass and request', () => {
    const { commands, configuration } = manifest.contributes;
    assertNamed('editor', [...commands.map(({ command }) => command), ...Object.keys(configuration.properties)]);
    assertNamed('passes', PASS_NAMES);
    const protocol = readdirSync('server/src/protocol').map((file) => readFileSync(`server/src/protocol/${file}`));
    assertNamed('protocol', protocol.join().match(/slir\/\w+/g));
  });

  it('state every limit', () => {
    for (const [name, value] of Object.entries(LIMITS))
      assert.match(page('limits'), new RegExp(`\\| ${grouped(value)} +\\| \`${name}\``));
  });

  it('quote the dispatch example as it really lowers', () => {
    const source = example('dispatch');
    const stages = [
      source,
      ...['lower-generics', 'specialize-dispatch', 'eliminate-dead-code'].map((pass) =>
        lowerAndVerify(source, {}, passesThrough(pass)),
      ),
    ];
    const quotes = [...page('dispatch').matchAll(/```\n(.*?)```/gs)].map(([, quote]) => quote);
    assert.equal(quotes.length, stages.length);
    quotes.forEach((quote, at) => assert.ok(stages[at].replace(/^ +/gm, '').includes(quote), quote));
  });
});

import fc from 'fast-check';
import { slirFilesIn } from '../support/ir';
import { exercise } from './exercise';
import { mutantsOf } from './mutate';

describe('the parser, the passes and every feature', () => {
  it('take mutated examples and file tests without an exception', () => {
    const seeds = [...slirFilesIn('examples'), ...slirFilesIn('test/filetests')].map(({ text }) => text);
    fc.assert(
      fc.property(mutantsOf(seeds), (text) => exercise(text, 25)),
      { seed: 11, numRuns: 250 },
    );
  });

  for (const { name, text } of slirFilesIn('test/fuzz/cases'))
    it(`take ${name}, at every position`, () => exercise(text, text.length + 1));
});

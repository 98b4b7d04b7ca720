import fc from 'fast-check';
import { slirFilesIn } from '../support/ir';
import { exercise } from './exercise';
import { exerciseDump } from './exercise-dump';
import { inputsOf, mutantsOf } from './mutate';

describe('the parser, the passes and every feature', () => {
  const seeds = [...slirFilesIn('examples'), ...slirFilesIn('test/filetests')].map(({ text }) => text);

  it('take mutated examples and file tests without an exception', () => {
    fc.assert(
      fc.property(mutantsOf(seeds), (text) => exercise(text, 25)),
      { seed: 11, numRuns: 250 },
    );
  });

  it('take them in dumps and logs too, as do the commands that read a whole dump', () =>
    fc.assert(fc.asyncProperty(inputsOf(seeds), exerciseDump), { seed: 11, numRuns: 100 }));

  for (const { name, text } of slirFilesIn('test/fuzz/cases'))
    it(`take ${name}, at every position`, async () => {
      exercise(text, text.length + 1);
      await exerciseDump(text);
    });
});

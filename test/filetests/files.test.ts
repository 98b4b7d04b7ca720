/**
 * A file test starts with `// test: check` or `// test: lower`, and any flags. In both, its run comments
 * must hold, and its diagnostics must be just those that its carets mark: `// ^^^ error CODE: words`.
 * With `lower`, the output must match each `// has: REGEX` in turn, and no `// lacks: REGEX`.
 */
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { PASS_NAMES, passesThrough } from '../../server/src/passes/pipeline';
import { format } from '../../server/src/syntax/formatter';
import { SourceFile } from '../../server/src/syntax/source-file';
import { check, lowerAndVerify, slirFilesIn } from '../support/ir';

const FLAGS = Object.fromEntries(
  ['target', 'profile', 'slang', 'dispatch', 'passes', 'stop-after'].map((name) => [name, { type: 'string' }]),
);

function expectedDiagnostics(text) {
  let offset = 0;
  let marked = 0;
  return text.split('\n').flatMap((line) => {
    const [, lead, carets, severity, code, words = ''] = /^(\/\/ *)(\^+) (\w+) ([\w-]+)(?:: (.*))?$/.exec(line) ?? [];
    if (!carets) marked = offset;
    offset += line.length + 1;
    return carets ? { start: marked + lead.length, length: carets.length, severity, code, words } : [];
  });
}

describe('file tests', () => {
  for (const { name, text } of slirFilesIn('test/filetests')) {
    it(name, () => {
      const { positionals, values } = parseArgs({
        args: /^\/\/ test: (.*)/.exec(text)[1].split(' '),
        options: FLAGS,
        allowPositionals: true,
      });
      const found = check(text, values);
      const expected = expectedDiagnostics(text);
      const show = (start, end, ...rest) =>
        `line ${text.slice(0, start).split('\n').length} ${text.slice(start, end)}: ${rest.join(' ')}`;
      assert.deepEqual(
        found.map(({ span, severity, code, message }, at) =>
          show(
            span.start,
            span.end,
            severity,
            code,
            message.includes(expected[at]?.words) ? expected[at].words : message,
          ),
        ),
        expected.map(({ start, length, severity, code, words }) => show(start, start + length, severity, code, words)),
      );
      if (positionals[0] !== 'lower') return;

      const lowered = lowerAndVerify(
        text,
        values,
        values.passes?.split(',') ?? passesThrough(values['stop-after'] ?? PASS_NAMES.at(-1)),
      );
      let rest = lowered;
      for (const [, kind, pattern] of text.matchAll(/^\/\/ (has|lacks): (.*)/gm)) {
        const match = new RegExp(pattern).exec(kind === 'has' ? rest : lowered);
        assert.equal(match !== null, kind === 'has', `${kind}: ${pattern}\n${lowered}`);
        if (match) rest = rest.slice(match.index + match[0].length);
      }
    });
  }
});

describe('examples', () => {
  for (const { name, text } of slirFilesIn('examples')) {
    it(`${name} is formatted, lowers, and gets just the error in its name`, () => {
      assert.deepEqual(
        check(text).map(({ code }) => code),
        /E\d{5}/.exec(name)?.slice() ?? [],
      );
      assert.equal(format(new SourceFile(text)), text);
      lowerAndVerify(text);
    });
  }
});

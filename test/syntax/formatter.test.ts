import assert from 'node:assert/strict';
import { format } from '../../server/src/syntax/formatter';
import { SourceFile } from '../../server/src/syntax/source-file';
import { STREAM, WARNING } from '../support/dumps';

const formatted = (text) => format(new SourceFile(text));

describe('the formatter', () => {
  it('sets statements on lines of their own, and keeps comments where they were', () => {
    const text =
      '// top\n\n\n[a][b(1:Int)]func %f:Func(Int,Int){block %e([n]param %x:Int): // why\nloop(%e,\n// inside\n%e,%e)\nblock %z:unreachable\n// last\n}';
    const expected = `// top

[a]
[b(1 : Int)]
func %f : Func(Int, Int)
{
block %e(
        [n]
        param %x : Int): // why
    loop(%e,
            // inside
            %e, %e)

block %z:
    unreachable
    // last
}
`;
    assert.equal(formatted(text), expected);
    assert.equal(formatted(expected), expected);
  });

  it('takes half a surrogate pair for one character, and not the line end with it', () => {
    assert.equal(formatted('}\ud83d\n'), '}\ud83d\n');
  });

  it("does not make all of PowerShell's error record out of a part", () => {
    const text = 'let %a : _ = key let %b : _ = key\n+ slangc\n+ FullyQualifiedErrorId : NativeCommandError\n';
    assert.equal(formatted(text), text);
  });

  it("leaves a broken item, the compiler's messages and the line ends as they are", () => {
    assert.equal(formatted('let  %a :: (\r\nlet  %b : _=key'), 'let  %a :: (\r\nlet %b : _ = key\r\n');
    assert.ok(
      formatted(STREAM).includes(
        `###\n${WARNING}### AFTER simplifyIR:\n[nameHint("helper")]\nfunc %helper : Func(Void)\n`,
      ),
    );
  });
});

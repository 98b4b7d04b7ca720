import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { extractFunction } from '../../server/src/driver/extract';
import { scratchFolder, slir } from '../support/cli';
import { CONFORMANCES } from '../support/conformance-dump';
import { check, chosenFor, example, parse, slirFilesIn } from '../support/ir';

const extracted = (text, name) => extractFunction({ snapshot: parse(text), chosen: chosenFor(text), function: name });
const definedIn = (text) =>
  [...text.matchAll(/^(?:let|func|struct|generic|witness_table) (%\w+)/gm)].map(([, name]) => name);

const TEXT = `let %area : _ = key
let %name : _ = key
let %40 : _ = interface_req_entry(%area, Func(Int, this_type(%IShape)))
let %41 : _ = interface_req_entry(%name, Func(Int, this_type(%IShape)))
let %IShape : Type = interface(%40, %41)
struct %Dot : Type;
struct %Unused : Type;
func %Dot_area : Func(Int, %Dot) { block %50(param %this : %Dot): return_val(0 : Int) }
func %Dot_name : Func(Int, %Dot) { block %51(param %this : %Dot): return_val(1 : Int) }
witness_table %52 : witness_table_t(%IShape)(%Dot) { witness_table_entry(%area, %Dot_area) witness_table_entry(%name, %Dot_name) }
[nameHint("measure")] [fwdDerivative(%caller)]
func %measure : Func(Int, %IShape)
{
block %60(param %shape : %IShape):
    let %61 : Type = extractExistentialType(%shape)
    let %62 : witness_table_t(%IShape) = extractExistentialWitnessTable(%shape)
    let %63 : Func(Int, %61) = lookupWitness(%62, %area)
    let %64 : %61 = extractExistentialValue(%shape)
    let %65 : Int = call %63(%64)
    return_val(%65)
}
[nameHint("twin")] func %caller : Func(Void) { block %70: return_val(void_constant) }
[nameHint("twin")] generic %71 : Generic { block %72(param %T : type_t): func %inner : Func(Void) { block %73: unreachable } return_val(%inner) }`;

describe('an extract', () => {
  it('says that a cut or an error may have hidden a table, if it has an interface', () => {
    assert.equal(extracted(TEXT, 'measure').caveat, undefined);
    for (const damaged of [
      `### AFTER a:\n${TEXT}\n`,
      TEXT.replace('witness_table_t(%IShape)(', 'witness_table_t%IShape)('),
    ]) {
      assert.match(slir('extract - --function measure', damaged).stdout, /^\/\/ .*may have more implementations/m);
      assert.doesNotMatch(slir('extract - --function Dot_area', damaged).stdout, /more implementations/);
    }
  });

  it('has only what the function needs, with numbers from 1', () => {
    const { text, label } = extracted(TEXT, 'measure');
    assert.deepEqual(
      [label, definedIn(text)],
      ['measure', ['%area', '%1', '%IShape', '%Dot', '%Dot_area', '%3', '%measure']],
    );
    assert.deepEqual(check(text), []);
  });

  it('of a generic function is its generic', () => assert.deepEqual(definedIn(extracted(TEXT, '%inner').text), ['%1']));

  it('checks alone, and passes the run comments of its function, in every example and file test', () => {
    let runs = 0;
    for (const { name, text } of [...slirFilesIn('examples'), ...slirFilesIn('test/filetests')]) {
      if (check(text).length > 0) continue;
      for (const [comment, func] of text.matchAll(/^\/\/ run: (%\w+)\(.*/gm)) {
        const part = extracted(text, func).text;
        assert.deepEqual(check(`${part}${comment}\n`), [], `${name}: ${comment}`);
        runs++;
      }
    }
    assert.ok(runs >= 30, `only ${runs} runs`);
  });

  it('keeps the IDs and the conformances that the dump records', () => {
    const { stdout } = slir('extract - --function main', CONFORMANCES);
    const weights = [0, 1, 2, 9].map((id) => slir(`run - --arg ${id}`, stdout).stdout.trim());
    assert.deepEqual(weights, ['15', '30', '5', '70']);
  });

  it('leaves out a table that is not live, which would take an ID and enlarge the any-value', () => {
    const text = `struct %Big : Type { field(%name, Array(Int, 8 : Int)) }
      witness_table %big : witness_table_t(%IShape)(%Big) { witness_table_entry(%area, %Dot_area) }
      ${TEXT}
      [entryPoint(6 : Int, "main")] func %main : Func(Int, %Dot) { block %e(param %dot : %Dot):
        let %made : %IShape = makeExistential(%dot, %52) let %r : Int = call %measure(%made) return_val(%r) }`;
    const copy = extracted(text, 'measure').text;
    assert.match(copy, /witness_table_t\(%IShape\)\(%Dot\)/);
    assert.doesNotMatch(copy, /%Big/);
  });

  it('names what a fragment lacks, apart from its own numbers', () => {
    const { text, undefinedNames } = extracted('func %f : Func(Int) { block %9: return_val(%1) }', '%f');
    assert.deepEqual(undefinedNames, ['%undefined1']);
    assert.match(text, /block %1:\s+return_val\(%undefined1\)/);
  });

  it('is refused for a name that is wrong or ambiguous, and for broken text', () => {
    assert.throws(() => extracted(TEXT, 'measur'), /no function measur in this snapshot\. Did you mean measure\?/);
    assert.throws(() => extracted(TEXT, 'twin'), /twin could be %caller or %71/);
    assert.throws(
      () => extracted(TEXT.replace('return_val(0 : Int)', 'return_val(0 :)'), 'measure'),
      /Dot_area cannot be/,
    );
    assert.equal(extracted(TEXT.replace('return_val(1 : Int)', 'return_val(1 :)'), 'measure').label, 'measure');
  });

  it('never replaces its input', () => {
    const file = join(scratchFolder(), 'a.slir');
    writeFileSync(file, example('dispatch'));
    const { status, stderr } = slir(`extract ${file} --function Rect_area -o ${file}`);
    assert.equal(status, 2);
    assert.match(stderr, /a\.slir/);
    assert.doesNotMatch(stderr, /no function/);
  });
});

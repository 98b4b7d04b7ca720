import assert from 'node:assert/strict';
import { check, checkDump } from '../../server/src/driver/check/check';
import { bytesInMemory } from '../../server/src/driver/dump/bytes';
import { dumpInFile } from '../../server/src/driver/dump/dump';
import { chooseFor, linkedFrom } from '../../server/src/driver/dump/outline';
import { outlineOf } from '../../server/src/driver/dump/scanner';
import { format } from '../../server/src/syntax/formatter';
import { LogFilter } from '../../server/src/syntax/log';
import { SourceFile } from '../../server/src/syntax/source-file';
import { helper, shade, snapshot, STREAM, WARNING } from '../support/dumps';
import { LOGS, PREFIXES, withDebugIds } from '../support/logs';

const FAULT = 'func %f\t: Func(UInt8)\n{\nblock %90:\n\tlet  %91\t: UInt8\t= bitCast(1 : Int)\n\treturn_val(%91)\n}\n';
const ENTRY = `[entryPoint(6 : Int, "f")]\n${FAULT}`;
const DUMP = STREAM.replace('### AFTER linkIR:\n', `$&${ENTRY}`);

const inFile = (text: string, chunkSize?: number) => dumpInFile(bytesInMemory(Buffer.from(text)), { chunkSize });

/** Each diagnostic, with the text that it points at. */
const findings = (text: string, diagnostics = check(text, { allSnapshots: true }).diagnostics) =>
  diagnostics.map(({ code, message, span }) => [code, message, text.slice(span.start, span.end)]);

const listing = (text: string) =>
  outlineOf(new SourceFile(text)).snapshots.map(({ label, changed, module, messages }) => {
    return { label, changed, module, messages: messages.map((message) => message.text) };
  });

describe('a dump inside a log', () => {
  it('starts from a dump that has a fault and a message', () => {
    assert.deepEqual(
      findings(DUMP).map(([code]) => code),
      ['E41202', 'compiler-message'],
    );
  });

  for (const [name, wrap] of Object.entries(LOGS)) {
    it(`with ${name} reads as the dump does, at the log's own positions`, async () => {
      for (const dump of [DUMP, WARNING + DUMP, DUMP.replaceAll('\n', '\r\n')]) {
        const log = wrap(dump);
        assert.deepEqual(listing(log), listing(dump));
        assert.deepEqual(findings(log), findings(dump));
        const streamed = await checkDump(await inFile(log, 1024), { allSnapshots: true });
        assert.deepEqual(findings(log, streamed.diagnostics), findings(dump));
      }
      assert.equal(format(new SourceFile(wrap(DUMP))), wrap(DUMP));
    });

    it(`with ${name} and no header reads as well`, () => {
      assert.deepEqual(findings(wrap(ENTRY + helper(1))), findings(ENTRY + helper(1)));
    });
  }

  it("passes over another job's lines", () => {
    const log = PREFIXES.MSBuild(DUMP).replace(/^1>block.*\n/gm, '$&2>  Compiling main.cpp\n');
    assert.deepEqual(findings(log), findings(DUMP));
    assert.deepEqual(listing(log), listing(DUMP));
  });

  it("passes over another job's line straight after a header", () => {
    const log = PREFIXES.MSBuild(DUMP).replace(/^1>### .*\n/gm, '$&2>  Compiling main.cpp\n');
    assert.deepEqual(findings(log), findings(DUMP));
    assert.deepEqual(listing(log), listing(DUMP));
  });

  it("passes over another job's lines when its own are indented", () => {
    const log = DUMP.replace(/^(?=.)/gm, '12>  ').replace(/^12> {2}block.*\n/gm, '$&2>  Compiling main.cpp\n');
    assert.deepEqual(findings(log), findings(DUMP));
  });

  it('takes no module of a compilation that failed for one of the next', () => {
    const module = snapshot('LOWER-TO-IR', helper(1));
    const log = `${module}error[E30007]: wrong\n${module}${snapshot('AFTER legalizeIRForMetal', helper(1))}`;
    const outline = outlineOf(new SourceFile(log));
    const modules = outline.snapshots.slice(0, 2);
    assert.deepEqual(
      modules.map((each) => linkedFrom(outline, each)?.index),
      [undefined, 3],
    );
    assert.deepEqual(
      modules.map(({ index }) => chooseFor(outline, {}, index).targetSource),
      ['assumed', 'detected'],
    );
  });

  it('finds the header that follows a line which was cut off', async () => {
    const whole = `### AFTER linkIR:\n${helper(1)}`;
    const codesIn = (diagnostics) => diagnostics.map(({ code }) => code);
    const expected = codesIn(check(whole + DUMP).diagnostics);
    assert.ok(expected.includes('cut-off'));
    for (const cut of ['\tlet  %17\t: UIn', '[export("_ST4core', '[expo', 'let %17 : ', 'fu']) {
      const log = whole + cut + DUMP;
      assert.deepEqual(listing(log), listing(whole + DUMP), cut);
      assert.deepEqual(codesIn(check(log).diagnostics), expected, cut);
      assert.deepEqual(codesIn((await checkDump(await inFile(log, 64))).diagnostics), expected, cut);
    }
    const timed = LOGS['ISO timestamps'](`${whole}let %17 : UIn${DUMP}`);
    assert.deepEqual(codesIn(check(timed).diagnostics), expected);
    assert.deepEqual(codesIn((await checkDump(await inFile(timed))).diagnostics), expected);
    const filter = new LogFilter();
    const afterCut = timed.indexOf('\n', timed.indexOf('UIn###')) + 1;
    const inTwo = filter.clean(timed.slice(0, afterCut)) + filter.clean(timed.slice(afterCut));
    assert.equal(inTwo, new LogFilter().clean(timed));
    const named = DUMP.replace(/^(?=.)/gm, '[INFO(main)] ');
    assert.deepEqual(findings(named), findings(DUMP));
    assert.deepEqual(listing(`${whole}// %a is gone in ### AFTER linkIR:\n###\n`).length, 1);
  });

  describe('of parallel jobs', () => {
    const ERROR = 'other.slang(3): error 30015: undefined identifier\n';
    const inJob = (job, text) => text.replace(/^(?=.)/gm, job);
    const snapshotsOf = (text) => text.split(/^(?=### )/m);

    it("takes no other job's error for a pass's, wherever it falls", async () => {
      for (const [own, other] of [
        ['1>', '2>'],
        ['3: ', '4: '],
      ]) {
        const log =
          snapshotsOf(DUMP)
            .map((each) => other + ERROR + inJob(own, each))
            .join('') +
          other +
          ERROR +
          ERROR;
        assert.deepEqual(findings(log), findings(DUMP));
        assert.deepEqual(
          findings(log, (await checkDump(await inFile(log, 1024), { allSnapshots: true })).diagnostics),
          findings(DUMP),
        );
      }
    });

    it('keeps what a job printed before its own dump, during the dump of another', () => {
      const log = inJob('1>', STREAM).replace('1>### AFTER', `${inJob('2>', WARNING)}$&`) + inJob('2>', STREAM);
      assert.deepEqual(listing(log), [...listing(STREAM), ...listing(WARNING + STREAM)]);
    });

    it('gives each job its own program, though they dump the same pass', () => {
      const once = snapshot('AFTER simplifyIR', helper(1));
      const programsOf = (log) => outlineOf(new SourceFile(log)).snapshots.map(({ program }) => program);
      assert.deepEqual(programsOf(inJob('1>', once + once) + inJob('2>', once) + inJob('1>', once)), [1, 1, 2, 3]);
      const numbered = (once + once).split('\n').map((line, at) => `${at + 1}: ${line}`);
      assert.deepEqual(programsOf(numbered.join('\n')), [1, 1]);
    });

    it("links no job's program from the module of another", () => {
      const [module, linked] = [snapshot('LOWER-TO-IR', helper(1)), snapshot('AFTER linkIR', helper(1))];
      const outline = outlineOf(new SourceFile(inJob('1>', module) + inJob('2>', module + linked)));
      assert.deepEqual(
        outline.snapshots.map((each) => linkedFrom(outline, each)?.index),
        [undefined, 3, undefined],
      );
    });

    it("passes over CTest's own lines", () => {
      const log = inJob('3: ', DUMP).replace(
        /^3: block.*\n/gm,
        '$& 1/12 Test  #1: other ...   Passed\ntest 13\n      Start 13: more\n',
      );
      assert.deepEqual(findings(log), findings(DUMP));
      assert.deepEqual(listing(log), listing(DUMP));
    });

    it('takes no time in seconds for a job', () => {
      let line = 0;
      const log = DUMP.replace(/^(?=.)/gm, () => `${1798887000 + Math.floor(line++ / 25)}: `);
      assert.deepEqual(findings(log), findings(DUMP));
      assert.deepEqual(listing(log), listing(DUMP));
    });

    it('says so when two dump at once, and not when one follows the other', () => {
      const mixed = snapshotsOf(STREAM).map((each) => inJob('1>', each) + inJob('2>', each));
      const [[code, message], ...rest] = findings(mixed.join(''));
      assert.deepEqual([code, rest], ['not-ir', []]);
      assert.match(message, /mixes the dumps of the parallel jobs '1>' and '2>'/);
      const repeated = ['1>', '2>', '1>', '2>'].map((job) => inJob(job, snapshot('AFTER simplifyIR', helper(1))));
      assert.equal(findings(repeated.join(''))[0][0], 'not-ir');
      const inTurn = ['1>', '2>', '1>'].map((job) => inJob(job, STREAM)).join('');
      assert.deepEqual(listing(inTurn), listing(STREAM.repeat(3)));
      assert.deepEqual(findings(inTurn), findings(STREAM.repeat(3)));
    });
  });

  it('takes a prefix on the first line only, and a clean dump after a log', () => {
    assert.deepEqual(findings(`[export] Compiling... ${DUMP}`), findings(DUMP));
    assert.deepEqual(listing(PREFIXES.CTest(DUMP) + DUMP), listing(DUMP + DUMP));
  });

  it('finds a dump after a long log of other things', async () => {
    const log = `${'void f(int x);\nerror: something else\n'.repeat(4000)}${DUMP}`;
    assert.equal((await inFile(log, 4096)).whyNotIr, undefined);
    assert.equal(check(log).diagnostics.filter(({ code }) => code === 'E41202').length, 1);
  });

  it('recovers from a missing brace as the dump does', () => {
    const dump = snapshot('AFTER a', shade(1, 'add').replace(/\}\n$/, '') + FAULT + helper(7));
    assert.deepEqual(findings(PREFIXES.CTest(dump)), findings(dump));
  });

  it('does not mistake IR for a prefix', () => {
    const texts = [
      '[export] let %a : _ = key\n[export] let %b : _ = key\n[export] let %c : _ = key\n',
      '@ConstExpr let %a : Int = f\n@ConstExpr let %b : Int = f\n',
      '// ### AFTER simplifyIR:\n// let %a : _ = key\n// let %b : _ = key\n',
      'let %a : _ = key // see ### AFTER simplifyIR:\n',
    ];
    for (const text of texts) assert.equal(new SourceFile(text).text, text);
  });

  it('follows edits, in the dump and in a prefix', () => {
    const source = new SourceFile(PREFIXES.CTest(DUMP));
    const shapeOf = (file: SourceFile) =>
      file.snapshots.map((each) => file.treeOf(each).items.map(({ offset, errors }) => [offset, errors.length]));
    const edits = [
      ['bitCast', 'bitCast('],
      ['12: func %f', 'func %f'],
      ['12: \treturn_val(%91)', '12x: \treturn_val(%91)'],
      ['12: ### AFTER linkIR', '> ### AFTER linkIR'],
    ];
    for (const [old, fresh] of edits) {
      shapeOf(source);
      const start = source.original.indexOf(old);
      const text = source.original.replace(old, fresh);
      source.edit(text, { start, oldEnd: start + old.length, newEnd: start + fresh.length });
      assert.deepEqual(shapeOf(source), shapeOf(new SourceFile(text)));
    }
  });

  it('gets one message if a console has wrapped its lines', () => {
    const keys = [1, 2, 3].map((at) => `[export("_S${'long'.repeat(40)}${at}")]\nlet  %${at}\t: _\t= key\n`);
    const log = LOGS['Windows PowerShell'](snapshot('AFTER a', keys.join('')).replace(/.{119}(?=.)/g, '$&\n'));
    assert.deepEqual(
      findings(log).map(([, message]) => message.slice(0, 49)),
      ['Long lines seem to have been broken at column 119'],
    );
  });

  it('is taken for wrapped by neither its comments nor its prefixes', () => {
    const commented = snapshot('AFTER a', `// ${'x'.repeat(70)}\n}\n`.repeat(3));
    const short = snapshot('AFTER a', `let %a : ${'T'.repeat(40)} = )\n`.repeat(3));
    for (const text of [commented, LOGS['ISO timestamps'](commented), LOGS['a job, a step and a time'](short)]) {
      const messages = findings(text).map(([, message]) => message);
      assert.equal(messages.filter((message) => message.startsWith('Expected')).length, 3, messages.join('\n'));
    }
  });

  it("is read from the disk as in the editor, though a label is not one of slangc's", async () => {
    const dump = snapshot('my own', helper(1)) + snapshot('AFTER simplifyIR', helper(1)) + snapshot('mine', helper(1));
    const onDisk = await dumpInFile(bytesInMemory(Buffer.from(LOGS['ISO timestamps'](dump))));
    assert.equal(onDisk.snapshots.length, 3);
    assert.deepEqual((await checkDump(onDisk, { allSnapshots: true })).diagnostics, []);
  });

  it('gets one message if its lines cannot be recovered', () => {
    const asJson = DUMP.replace(/.*\n/g, (line) => `${JSON.stringify({ log: line })}\n`);
    const threads = snapshot('AFTER a', shade(1, ...Array<string>(40).fill('add'))).replace(
      /^(?=.)/gm,
      (_, at: number) => `<${['north', 'south', 'east'][at % 3]}> `,
    );
    for (const log of [asJson, threads]) {
      const errors = check(log).diagnostics.filter(({ severity }) => severity === 'error');
      assert.equal(errors.length, 1);
      assert.match(errors[0].message, /a log.*standard error straight to a file/);
    }
  });
});

describe("a debug build's instruction numbers", () => {
  it('change nothing, and survive formatting', () => {
    const numbered = withDebugIds(DUMP);
    assert.match(numbered, /\[\{\d+\}\tnameHint.*\{\d+\}\tblock/s);
    assert.deepEqual(findings(numbered), findings(DUMP));
    assert.equal(listing(numbered)[0].module, 'Light');
    const formatted = format(new SourceFile(numbered));
    assert.deepEqual(formatted.match(/\{\d+\}/g), numbered.match(/\{\d+\}/g));
    assert.equal(formatted.replace(/\{\d+\} /g, ''), format(new SourceFile(DUMP)));
  });
});

import assert from 'node:assert/strict';
import { bytesInMemory } from '../../server/src/driver/dump/bytes';
import { dumpInEditor, dumpInFile } from '../../server/src/driver/dump/dump';
import { SourceFile } from '../../server/src/syntax/source-file';
import { snapshot, STREAM } from '../support/dumps';

const TEXT = `${STREAM}${snapshot('AFTER long', `use("é${'### x:'.repeat(100)}")\n`)}a.slang(3): error 1: late\n### AFTER cut:\nlet`;

const ENCODINGS = {
  'UTF-8': Buffer.from(TEXT),
  'UTF-8 with a byte-order mark': Buffer.from(`\ufeff${TEXT}`),
  'UTF-16LE': Buffer.from(`\ufeff${TEXT}`, 'utf16le'),
  'UTF-16BE': Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16(),
};

const summaries = ({ snapshots }) =>
  snapshots.map(({ index, label, line, changed, messages }) => ({ index, label, line, changed, messages }));

describe('the index of a dump on disk', () => {
  const inEditor = dumpInEditor(new SourceFile(TEXT));

  it('tells which snapshots changed, and whose messages are whose', () => {
    assert.deepEqual(
      inEditor.snapshots.map(
        ({ changed, messages }) => `${Number(changed)}${messages.map(({ severity }) => severity)}`,
      ),
      ['1', '1', '1', '0', '1warning', '1', '1', '1error'],
    );
  });

  for (const [name, bytes] of Object.entries(ENCODINGS)) {
    it(`equals the editor's in ${name}, wherever the chunks end`, async () => {
      for (const chunkSize of [100, 102, 256, 1 << 20]) {
        const dump = await dumpInFile(bytesInMemory(bytes), { chunkSize });
        assert.deepEqual(summaries(dump), summaries(inEditor));
        for (const { index } of dump.snapshots) assert.equal(await dump.page(index), await inEditor.page(index));
      }
    });
  }

  for (const lineEnd of ['\r', '\r\n']) {
    it(`has the same snapshots and lines when lines end in ${JSON.stringify(lineEnd)}`, async () => {
      const text = TEXT.replaceAll('\n', lineEnd);
      const outline = ({ snapshots }) =>
        snapshots.map(({ label, line, changed, messages }) => [label, line, changed, messages.length]);
      assert.deepEqual(outline(dumpInEditor(new SourceFile(text))), outline(inEditor));
      for (const bytes of [Buffer.from(text), Buffer.from(`\ufeff${text}`, 'utf16le')]) {
        for (let chunkSize = 100; chunkSize < 400; chunkSize += 2) {
          const dump = await dumpInFile(bytesInMemory(bytes), { chunkSize });
          assert.deepEqual(outline(dump), outline(inEditor));
          const { line, column } = await dump.place(text.length);
          assert.deepEqual([line, column], [TEXT.split('\n').length, 'let'.length + 1]);
        }
      }
    });
  }

  it('compares and gives back snapshots of many pieces, which are cut at different places', async () => {
    const body = (middle) => `${'use("é😀")\n'.repeat(40_000)}use(${middle})\n${'use()\n'.repeat(40_000)}`;
    const pages = ['%a', '%a', '%b', '%b', '%a'].map((middle, at) => snapshot(`AFTER pass${at}`, body(middle)));
    for (const bytes of [Buffer.from(pages.join('')), Buffer.from(`\ufeff${pages.join('')}`, 'utf16le').swap16()]) {
      const dump = await dumpInFile(bytesInMemory(bytes));
      assert.deepEqual(
        dump.snapshots.map(({ changed }) => changed),
        [true, false, true, false, true],
      );
      assert.equal(dump.snapshots[4].line, pages.slice(0, 4).join('').split('\n').length);
      for (const at of [4, 0, 2]) assert.ok((await dump.page(at + 1)) === pages[at]);
    }
  });

  it('gives the line and column of any offset, in any order', async () => {
    const dump = await dumpInFile(bytesInMemory(ENCODINGS['UTF-8']), { chunkSize: 100 });
    for (let step = 0; step < 200; step++) {
      const offset = (step * 389) % (TEXT.length + 1);
      const lines = TEXT.slice(0, offset).split('\n');
      const { line, column } = await dump.place(offset);
      assert.deepEqual([line, column], [lines.length, lines.at(-1).length + 1]);
    }
  });

  it('can be cancelled', async () => {
    const onProgress = () => assert.fail('cancelled');
    await assert.rejects(dumpInFile(bytesInMemory(ENCODINGS['UTF-8']), { chunkSize: 100, onProgress }), /cancelled/);
  });
});

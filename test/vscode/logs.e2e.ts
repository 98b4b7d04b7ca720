import { shade, snapshot, STREAM } from '../support/dumps';
import { PREFIXES } from '../support/logs';
import { editorOf, STATUS_BAR, useWorkbench } from './workbench';

describe('files as they come, in a real VS Code', () => {
  const code = useWorkbench(() => {
    const dump = STREAM + snapshot('AFTER legalizeIRForMetal', shade(1, 'add'));
    code.write('ci.slir', PREFIXES['ISO timestamps'](dump));
    code.write('pasted.slir', shade(1, 'add').replace('3 : UInt', '%40'));
  });

  it('reads the log of a build server', async () => {
    await code.open('ci.slir');
    await code.sees(STATUS_BAR, /metal \(detected\)/);
    await code.hover(editorOf('ci.slir'), 'add(%x', 'add', /add/);
    await code.screenshot('log');
  });

  it('gives a fragment one note', async () => {
    await code.open('pasted.slir');
    await code.hover(editorOf('pasted.slir'), 'add(%x', '40', /fragment of a dump/);
    await code.screenshot('fragment');
  });
});

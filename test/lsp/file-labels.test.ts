import assert from 'node:assert/strict';
import { fileLabel, filesLabel } from '../../server/src/protocol/file-labels';

describe("a file's label", () => {
  const folders = ['file:///work'];

  it('is its path within the workspace, and else its name', () => {
    const uris = [
      'file:///work/my%20build/a.slir',
      'file:///workshop/b/a.slir',
      'untitled:Untitled-1',
      'file:///1%.slir',
    ];
    assert.deepEqual(
      uris.map((uri) => fileLabel(uri, folders)),
      ['my build/a.slir', 'a.slir', 'Untitled-1', '1%.slir'],
    );
  });

  it('starts with its folder in a workspace of several', () => {
    assert.equal(fileLabel('file:///x/new/ir/a.slir', ['file:///x/old', 'file:///x/new']), 'new/ir/a.slir');
    assert.equal(fileLabel('file:///x/new/ir/a.slir', ['file:///x/old/ir', 'file:///x/new/ir']), 'new/ir/a.slir');
  });

  it('says which version of a file it is', () => {
    const committed = 'git:/work/ir/a.slir?%7B%22path%22%3A%22%2Fwork%2Fir%2Fa.slir%22%2C%22ref%22%3A%22~%22%7D';
    assert.equal(
      filesLabel([committed, 'file:///work/ir/a.slir'], folders),
      'ir/a.slir, from the Git index ↔ ir/a.slir',
    );
    const labelAt = (ref) => fileLabel(committed.replace('~', ref), folders);
    assert.equal(labelAt('HEAD'), 'ir/a.slir, from Git HEAD');
    assert.equal(labelAt(`${'0123456789'.repeat(4)}%5E`), 'ir/a.slir, from Git 0123456^');
    assert.equal(labelAt('%5Ba%5D(b)'), 'ir/a.slir, from Git');
    assert.equal(fileLabel('showModifications:/work/a.slir?%7B%7D', folders), 'a.slir, as saved');
    assert.equal(fileLabel('showModifications://hub/me/ir/a.slir', ['vscode-vfs://hub/me']), 'ir/a.slir, as saved');
    assert.equal(fileLabel('vscode-local-history:/work/a.slir?%7B%7D', folders), 'a.slir, from Local History');
    const entry = encodeURIComponent('{"location":"vscode-userdata:/User/History/-5b1/Xy7q.slir"}');
    assert.equal(fileLabel(`vscode-local-history:/work/a.slir?${entry}`, folders), 'a.slir, from Local History Xy7q');
    assert.equal(fileLabel('clipboardCompare12:/work/a.slir', folders), 'a.slir, from the clipboard');
    assert.equal(fileLabel('clipboardCompare0:Untitled-1', ['vscode-vfs://hub/me']), 'Untitled-1, from the clipboard');
    assert.equal(fileLabel('svn:/work/a.slir?%7B%7D', folders), 'a.slir, from svn');
    assert.equal(fileLabel('file:///work/why?.slir', folders), 'why?.slir');
  });

  it('is as long as it takes to tell two files apart', () => {
    assert.equal(filesLabel(['file:///x/old/ir/a.slir', 'file:///x/new/ir/a.slir']), 'old/ir/a.slir ↔ new/ir/a.slir');
    assert.equal(filesLabel(['file:///x/a.slir', 'file:///y/b.slir']), 'a.slir ↔ b.slir');
    assert.equal(filesLabel(['file:///x/a.slir', 'file:///x/a.slir']), 'a.slir');
  });
});

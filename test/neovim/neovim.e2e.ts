import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { scratchFolder, SLIR } from '../support/cli';

const PROBE = `
vim.cmd('edit examples/errors/E41202-bit-cast-size.slir')
vim.wait(30000, function() return #vim.diagnostic.get(0) > 0 end)
for _, found in ipairs(vim.diagnostic.get(0)) do io.stdout:write(found.lnum + 1, ' ', found.code, '\\n') end
local place = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 4, character = 9 } }
for _, answer in pairs(vim.lsp.buf_request_sync(0, 'textDocument/hover', place, 30000)) do io.stdout:write(answer.result.contents.value) end
`;

describe('Neovim, set up as the docs say', () => {
  it('gets diagnostics and a hover with a text table', () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'init.lua'), /```lua\n(.*?)```/s.exec(readFileSync('docs/editor.md', 'utf8'))[1]);
    writeFileSync(join(folder, 'probe.lua'), PROBE);
    symlinkSync(SLIR, join(folder, 'slir'));
    const env = {
      ...process.env,
      PATH: folder + delimiter + process.env.PATH,
      XDG_CACHE_HOME: folder,
      XDG_DATA_HOME: folder,
      XDG_STATE_HOME: folder,
    };
    const args = [
      '--headless',
      '-n',
      '-i',
      'NONE',
      '-u',
      join(folder, 'init.lua'),
      '-c',
      `luafile ${join(folder, 'probe.lua')}`,
      '-c',
      'qall!',
    ];
    const { stdout, stderr } = spawnSync('nvim', args, { env, encoding: 'utf8', timeout: 55_000 });
    assert.match(stdout, /^15 E41202\n.*\*\*6 bytes\*\*.*\| +4 \| +2 \| `material`/s, stderr);
    assert.doesNotMatch(stdout, /base64|&emsp;/);
  });
});

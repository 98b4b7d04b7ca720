import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { editorHome, EDITORS, setUpsIn } from './editors';

const READING = `
vim.cmd('edit examples/errors/E41202-bit-cast-size.slir')
vim.wait(30000, function() return #vim.diagnostic.get(0) > 0 end)
for _, found in ipairs(vim.diagnostic.get(0)) do io.stdout:write(found.lnum + 1, ' ', found.code, '\\n') end
local place = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 4, character = 9 } }
for _, answer in pairs(vim.lsp.buf_request_sync(0, 'textDocument/hover', place, 30000)) do io.stdout:write(answer.result.contents.value) end
`;

const COMMANDS = `
local told
vim.lsp.handlers['window/showMessage'] = function(_, params) told = params.message end
vim.cmd('edit examples/result.slir')
vim.wait(30000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local lenses = client:request_sync('textDocument/codeLens', { textDocument = { uri = vim.uri_from_bufnr(0) } }, 30000)
client:exec_cmd(lenses.result[1].command)
vim.wait(30000, function() return told ~= nil end)
io.stdout:write(told, '\\n')

vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find('Preview') end })
vim.wait(30000, function() return vim.api.nvim_buf_get_name(0):find('lowered') ~= nil end)
io.stdout:write(table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\\n'))
`;

function probe(nvim, script) {
  const [current, old] = setUpsIn('lua');
  const minor = Number(/v0\.(\d+)/.exec(execFileSync(nvim, ['--version'], { encoding: 'utf8' }))?.[1] ?? Infinity);
  const { folder, env } = editorHome();
  writeFileSync(join(folder, 'init.lua'), minor >= 11 ? current : old);
  writeFileSync(join(folder, 'probe.lua'), script);
  const args = [
    '--headless',
    '-n',
    '-i',
    'NONE',
    '-u',
    join(folder, 'init.lua'),
    '-c',
    `luafile ${join(folder, 'probe.lua')}`,
  ];
  return spawnSync(nvim, [...args, '-c', 'qall!'], { env, encoding: 'utf8', timeout: 55_000 });
}

describe('Neovim, set up as the docs say', () => {
  for (const [which, nvim] of Object.entries({ "the system's": 'nvim', 'a current release': join(EDITORS, 'nvim') })) {
    it(`gets diagnostics and a hover with a text table, in ${which}`, () => {
      const { stdout, stderr } = probe(nvim, READING);
      assert.match(stdout, /^15 E41202\n.*\*\*6 bytes\*\*.*\| +4 \| +2 \| `material`/s, stderr);
      assert.doesNotMatch(stdout, /base64|&emsp;/);
      assert.doesNotMatch(stderr, /deprecated/);
    });
  }

  it('runs a function from its lens, and opens a preview from a code action', () => {
    const { stdout, stderr } = probe(join(EDITORS, 'nvim'), COMMANDS);
    assert.match(
      stdout,
      /^halve\(10\): ok\(5\) before lowering, .* after\. Ran .*\n.*Lowered from result\.slir/s,
      stderr,
    );
  });
});

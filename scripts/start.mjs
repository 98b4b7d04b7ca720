// A first tour: checks and lowers an example, then opens the examples in VS Code.
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

function slir(...args) {
  console.log(`\n$ slir ${args.join(' ')}`);
  spawnSync(process.execPath, ['dist/slir.js', ...args], { stdio: 'inherit' });
}

slir('lower', 'examples/bit-cast.slir');
slir('check', 'examples/errors/E41202-bit-cast-size.slir');
console.log('\nThat error is the point of the example. More are in examples/errors/.');

// On Windows `code` is a batch file, which only a shell can start.
const shell = process.platform === 'win32';
const args = [`--extensionDevelopmentPath=${resolve('.')}`, resolve('examples')].map((arg) =>
  shell ? `"${arg}"` : arg,
);
const { status } = spawnSync('code', args, { shell, stdio: 'ignore' });
console.log(
  status === 0
    ? 'Opening examples/ in VS Code.'
    : "To see it in VS Code, put 'code' on your PATH and run this again, or run 'npm run package' and install the .vsix.",
);

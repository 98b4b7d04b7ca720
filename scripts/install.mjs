// Installs the dependencies, if any is missing or has another version.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const manifestIn = (folder) =>
  existsSync(`${folder}/package.json`) ? JSON.parse(readFileSync(`${folder}/package.json`, 'utf8')) : {};

const wanted = Object.entries(manifestIn('.').devDependencies);
if (wanted.some(([name, version]) => manifestIn(`node_modules/${name}`).version !== version)) {
  // This may itself run inside `npm pack` or `npm install`, whose settings must not carry over.
  execSync('npm ci --ignore-scripts --include=dev --no-dry-run --no-global', { stdio: ['ignore', 2, 2] });
}

// Writes the README of the extension's own page. That page can reach no file of the package, and the project has no
// public address to link to, so the manual follows the README in one document. The page shows only pictures that have
// an HTTPS address, not even `data:` ones, so the others are left out.
import { readFileSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';

const LINK = /(!?)\[([^\]]*)\]\((?!https?:)([^)#\s]*)(?:#([^)\s]*))?\)/g;
const CODE_OR_HEADING = /^```[^]*?^```|^(#+) (.*)/gm;

const slug = (text) =>
  text
    .toLowerCase()
    .replace(/[^\w\s-]/g, '')
    .replace(/\s/g, '-');
const anchor = (page, section) => [slug(posix.basename(page, '.md')), section].filter(Boolean).join('--');

/** The README, and each page that it leads to. */
const pages = new Set(['README.md']);

function rewriteLink(page, [isImage, text, target, section]) {
  const path = target ? posix.join(posix.dirname(page), target) : page;
  if (isImage) return '';
  if (!path.endsWith('.md')) return text;
  pages.add(path);
  return `[${text}](#${anchor(path, section)})`;
}

function rewrite(page) {
  return readFileSync(page, 'utf8')
    .replace(LINK, (_, ...parts) => rewriteLink(page, parts))
    .replace(CODE_OR_HEADING, (whole, level, title) =>
      level ? `<a id="${anchor(page, level === '#' ? '' : slug(title))}"></a>\n\n${whole}` : whole,
    );
}

const texts = [];
for (const page of pages) texts.push(rewrite(page));
writeFileSync('dist/README.md', texts.join('\n---\n\n'));

/** A real VS Code (code-server in Chromium) with the packaged extension installed, driven as a user would. */
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { eventually } from '../support/eventually';

const PREFIX = process.env.CODE_SERVER_PREFIX ?? join(homedir(), '.cache/slang-ir/code-server');
const SCREENSHOTS = resolve('test/vscode/screenshots');

const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.colorTheme': 'Dark Modern',
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.autoClosingBrackets': 'never',
  'files.autoSave': 'off',
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
};

/** Starts one workbench for the tests of a `describe`. `prepare` fills its folder, before the page is loaded. */
export function useWorkbench(prepare, options = {}) {
  const code = new Workbench();
  before(async () => {
    Object.assign(code, await startWorkbench(options));
    await prepare(code);
    await code.load();
  });
  after(() => code.stop?.());
  afterEach(async function () {
    if (this.currentTest.state === 'failed')
      await code.screenshot(`failed-${this.currentTest.title.replace(/\W+/g, '-')}`);
    await code.page.keyboard.press('Escape');
    await code.command('Notifications: Clear All Notifications');
  });
  return code;
}

/** `userSettings` are those that a folder cannot have. */
export async function startWorkbench({ userSettings = {}, isTrusted = true } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'slir-vscode-'));
  const folder = join(root, 'examples');
  for (const path of [join(folder, '.vscode'), join(root, 'data/User'), SCREENSHOTS])
    mkdirSync(path, { recursive: true });
  writeFileSync(join(root, 'data/User/settings.json'), JSON.stringify({ ...QUIET, ...userSettings }));
  // Only the folder's settings are watched for changes.
  const settings = {};
  const configure = (more) =>
    writeFileSync(join(folder, '.vscode/settings.json'), JSON.stringify(Object.assign(settings, more)));
  configure({});

  const node = join(PREFIX, 'bin/node');
  const args = [
    join(PREFIX, 'share/code-server/out/node/entry.js'),
    '--user-data-dir',
    join(root, 'data'),
    '--extensions-dir',
    join(root, 'extensions'),
  ];
  const env = { ...process.env, EXTENSIONS_GALLERY: '{}', XDG_CONFIG_HOME: root, XDG_DATA_HOME: root };
  execFileSync(node, [...args, '--install-extension', resolve('slang-ir.vsix')], { env, stdio: 'pipe' });
  const flags = [
    'telemetry',
    'update-check',
    'getting-started-override',
    'proxy',
    ...(isTrusted ? ['workspace-trust'] : []),
  ].map((name) => `--disable-${name}`);
  const server = spawn(
    node,
    [...args, ...flags, '--bind-addr', '127.0.0.1:0', '--auth', 'none', '--ignore-last-opened'],
    { env },
  );
  let log = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (data) => (log += data));

  let browser;
  const stop = async () => {
    await browser?.close();
    if (server.kill()) await once(server, 'exit');
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    const address = await eventually(() => /HTTP server listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(log)[1], 60_000);
    browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
      args: '--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync'.split(
        ' ',
      ),
    });
    const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
    return Object.assign(new Workbench(page, address, folder), { configure, stop });
  } catch (error) {
    await stop();
    throw error;
  }
}

const withPlainSpaces = (text) => text.replaceAll('\u00a0', ' ');

class Workbench {
  constructor(
    readonly page,
    readonly address,
    readonly folder,
  ) {}

  async load() {
    // tsx wraps named functions in a helper, which those sent to the page need there too.
    await this.page.addInitScript('globalThis.__name = (value) => value');
    await this.page.goto(`${this.address}/?folder=${this.folder}`, { timeout: 90_000 });
    await this.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor({ timeout: 90_000 });
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  /** As a crash would. */
  async killLanguageServer() {
    for (const pid of await this.languageServers()) process.kill(pid, 'SIGKILL');
  }

  /** VS Code starts another, and does not reload the window. */
  async killExtensionHost() {
    for (const pid of await this.languageServers()) {
      const [, parent] = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'));
      assert.match(readFileSync(`/proc/${parent}/cmdline`, 'utf8'), /--type=extensionHost/);
      process.kill(Number(parent), 'SIGKILL');
    }
  }

  /** They are told from any others by this workbench's own folder. */
  async languageServers() {
    const script = new RegExp(`${dirname(this.folder)}/extensions/.*/server\\.js`);
    const commandOf = (pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    // Any process may end while the list is being read.
    const pids = await eventually(() =>
      readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && script.test(commandOf(pid))),
    );
    assert.ok(pids.length > 0);
    return pids.map(Number);
  }

  async reload() {
    const loaded = this.page.waitForEvent('load', { timeout: 60_000 });
    await this.command('Developer: Reload Window');
    await loaded;
    await this.page.locator('.statusbar-item').first().waitFor({ timeout: 90_000 });
  }

  /** An editor or a list reuses its rows, so they are put in the order in which they are shown. */
  async textOf(selector) {
    const texts = await this.page.locator(selector).evaluateAll((elements) =>
      elements
        .flatMap((element) =>
          element.matches('.monaco-editor') ? [...element.querySelectorAll('.view-line')] : [element],
        )
        .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
        .map((element) => element.innerText),
    );
    return withPlainSpaces(texts.join('\n'));
  }

  /** Waits until the text of `selector` matches. */
  sees(selector, pattern) {
    return eventually(async () => {
      const text = await this.textOf(selector);
      if (!pattern.test(text)) throw new Error(`${selector} should match ${pattern}, but is:\n${text}`);
      return text;
    }, 60_000);
  }

  /** Waits until the text of `selector` does not match. */
  seesNo(selector, pattern) {
    return eventually(async () => {
      const text = await this.textOf(selector);
      if (pattern.test(text)) throw new Error(`${selector} should not match ${pattern}, but is:\n${text}`);
    }, 60_000);
  }

  /** Waits until `selector` matches in one of the pages that are on show. */
  pageShows(selector, pattern) {
    return eventually(async () => {
      const frames = this.page.frames().filter((frame) => frame !== this.page.mainFrame());
      const texts = await Promise.all(frames.map((frame) => frame.locator(selector).allInnerTexts()));
      const text = withPlainSpaces(texts.flat().join('\n'));
      if (!pattern.test(text)) throw new Error(`${selector} of a page should match ${pattern}, but is:\n${text}`);
      return text;
    }, 60_000);
  }

  tab(name) {
    return this.page.locator(TABS, { hasText: name }).first();
  }

  /** Types into the open quick pick, and takes the row with this text. */
  async pick(label, typed = label) {
    const input = this.page.locator('.quick-input-widget input').first();
    await input.fill(typed);
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click();
    // The extension closes it a moment later. Until then, it would take the keys that are meant for what follows.
    await eventually(async () => assert.ok(!(await input.isVisible()) || (await input.inputValue()) !== typed));
  }

  /** The palette lists what was available when it opened, so it is opened again until the command is there. */
  async command(title) {
    const row = this.page.locator('.quick-input-list .monaco-list-row', { hasText: title }).first();
    await eventually(async () => {
      await this.page.keyboard.press('F1');
      await this.page.locator('.quick-input-widget input').first().fill(`>${title}`, { timeout: 5000 });
      await row.click({ noWaitAfter: true, timeout: 5000 }).catch(async (error) => {
        await this.page.keyboard.press('Escape');
        throw error;
      });
    }, 60_000);
  }

  /** On a busy machine, the first request may bring no list. */
  showQuickFixes() {
    return eventually(async () => {
      await this.page.keyboard.press('Control+.');
      await this.page.locator('.action-widget').first().waitFor({ timeout: 5000 });
    }, 60_000);
  }

  async showExplorer() {
    await this.command('View: Close All Editors');
    await this.command('Focus on Folders View');
  }

  async open(name) {
    await this.showExplorer();
    await this.page.locator('.explorer-folders-view .monaco-list-row', { hasText: name }).first().dblclick();
    await this.page
      .locator(`${editorOf(name)} .view-line`)
      .first()
      .waitFor();
  }

  /** Into a new untitled document. */
  async paste(text) {
    await this.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.command('File: New Untitled Text File');
    await this.page.locator('.monaco-editor[data-uri^="untitled:"]').click();
    await this.page.keyboard.press('Control+V');
  }

  /** In the Explorer. A new name with a slash in it moves the file. */
  async rename(name, newName) {
    await this.command('Focus on Folders View');
    await this.page.locator('.explorer-folders-view .monaco-list-row', { hasText: name }).click({ button: 'right' });
    await this.page.getByRole('menuitem', { name: 'Rename' }).click({ delay: 300 });
    await this.page.locator('.explorer-folders-view input').fill(newName);
    await this.page.keyboard.press('Enter');
  }

  /** Has the server read the file from the disk, as it does a large one. */
  async openAsDump(name) {
    await this.showExplorer();
    await this.page.locator('.explorer-folders-view .monaco-list-row', { hasText: name }).click({ button: 'right' });
    await this.page.getByRole('menuitem', { name: 'Open IR Dump' }).hover();
    await this.page.keyboard.press('Enter');
    await this.sees(STATUS_BAR, /\b1\/\d+ /);
  }

  /** The middle of `word`, on the first visible line that has `line` in it. */
  pointAt(editor, line, word) {
    return eventually(() =>
      this.page.evaluate(
        ([editor, line, word]) => {
          const plain = (node) => node.textContent.replaceAll('\u00a0', ' ');
          const row = [...document.querySelectorAll(`${editor} .view-line`)].find((each) => plain(each).includes(line));
          let at = plain(row).indexOf(word, plain(row).indexOf(line)) + (word.length >> 1);
          const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
          while (walker.nextNode() && at >= walker.currentNode.length) at -= walker.currentNode.length;
          const range = document.createRange();
          range.setStart(walker.currentNode, at);
          range.setEnd(walker.currentNode, at + 1);
          const { x, y, height } = range.getBoundingClientRect();
          return { x: x + 2, y: y + height / 2 };
        },
        [editor, line, word],
      ),
    );
  }

  async click(editor, line, word) {
    const { x, y } = await this.pointAt(editor, line, word);
    await this.page.mouse.click(x, y);
  }

  hover(editor, line, word, pattern) {
    return eventually(async () => {
      await this.page.mouse.move(0, 0);
      await this.page.keyboard.press('Escape');
      const { x, y } = await this.pointAt(editor, line, word);
      await this.page.mouse.move(x, y, { steps: 3 });
      return eventually(async () => {
        const text = await this.textOf(HOVER);
        if (!pattern.test(text)) throw new Error(`The hover should match ${pattern}, but is:\n${text}`);
        return text;
      }, 3000);
    }, 40_000);
  }

  async screenshot(name) {
    await this.page.waitForTimeout(400);
    await this.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
  }
}

export const HOVER = '.monaco-hover:not(.hidden):visible';
export const PROBLEMS = '.markers-panel';
export const STATUS_BAR = '.statusbar';
export const TOASTS = '.notifications-toasts';
export const TABS = '.tabs-container .tab';
export const DIFF = '.monaco-diff-editor';
export const SIDE_BAR = '.part.sidebar';
export const PASSES = '[id="workbench.view.extension.slir"] .split-view-view:nth-child(1) .monaco-list-row';
export const STEPS = '[id="workbench.view.extension.slir"] .split-view-view:nth-child(2) .monaco-list-row';
export const PREVIEW = '.monaco-editor[data-uri^="slir-view:"]';
export const editorOf = (name) => `.monaco-editor[data-uri$="/${name}"]`;

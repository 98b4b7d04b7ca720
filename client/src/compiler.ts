/** "Show IR of This Shader". */
import { createHash } from 'node:crypto';
import { mkdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { commands, ProgressLocation, Uri, ViewColumn, window, workspace } from 'vscode';
import { openDump } from './dumps';
import type { PassesView } from './passes-view';
import { inert, type Server } from './server';
import { dumpShader, type Compilation } from './slangc';
import type { StatusBar } from './status-bar';

/** VS Code stops colouring a file above this, so a larger dump is shown a snapshot at a time. */
const MAX_WHOLE_DUMP = 20 * 1024 * 1024;

export function registerCompiler(server: Server, passes: PassesView, statusBar: StatusBar): void {
  server.command('slir.showShaderIr', async (given?: Uri) => {
    if (!workspace.isTrusted) throw new Error('slangc is not run in an untrusted workspace.');
    const shader = given ?? window.activeTextEditor?.document.uri;
    if (shader?.scheme !== 'file') throw new Error('Open a saved .slang file first.');
    await workspace.textDocuments.find(({ uri, isDirty }) => isDirty && uri.toString() === shader.toString())?.save();

    const compilation = compilationOf(shader, statusBar);
    const folder = join(
      server.context.globalStorageUri.fsPath,
      createHash('sha1').update(shader.fsPath).digest('hex').slice(0, 12),
    );
    const path = join(folder, `${basename(shader.fsPath, '.slang')}.${compilation.target}.slir`);
    await mkdir(folder, { recursive: true });
    const abort = new AbortController();
    let failure: string | undefined;
    try {
      failure = await window.withProgress(
        { location: ProgressLocation.Notification, title: 'Running slangc', cancellable: true },
        (_, token) => {
          token.onCancellationRequested(() => abort.abort());
          return dumpShader(compilation, path, abort.signal);
        },
      );
    } catch (error) {
      return abort.signal.aborted ? undefined : void offerSetting(compilation.compiler, error);
    }

    const isWhole = (await stat(path)).size <= MAX_WHOLE_DUMP;
    if (isWhole) await window.showTextDocument(Uri.file(path), { viewColumn: ViewColumn.Beside });
    else await openDump(server, passes, Uri.file(path));
    if (!failure) return;
    const firstError = isWhole
      ? /^(?![ \t]|let ).*\berror\b[^"\n]*:.*/m.exec(await readFile(path, 'utf8'))?.[0].slice(0, 300)
      : undefined;
    void window.showWarningMessage(
      inert(
        `slangc ${failure}. The dump has its messages and the snapshots so far.${firstError ? ` ${firstError}` : ''}`,
      ),
    );
  });
}

function compilationOf(shader: Uri, { lastPick }: StatusBar): Compilation {
  const settings = workspace.getConfiguration('slir', shader);
  const configured = settings.get<string>('target') || 'hlsl';
  const target = lastPick?.target ?? configured;
  return {
    compiler: settings.get<string>('slangc.path') || 'slangc',
    shader: shader.fsPath,
    directory: workspace.getWorkspaceFolder(shader)?.uri.fsPath ?? dirname(shader.fsPath),
    target,
    profile: lastPick ? lastPick.profile : settings.get<string>('profile') || undefined,
    capabilities: target === configured ? settings.get<string[]>('capabilities', []) : [],
    extraArguments: settings.get<string[]>('slangc.arguments', []),
  };
}

async function offerSetting(compiler: string, error: unknown): Promise<void> {
  const why =
    (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'was not found' : `could not be started (${String(error)})`;
  const message = `'${compiler}' ${why}. Put slangc on your PATH, or set slir.slangc.path to where it is.`;
  if (await window.showErrorMessage(inert(message), 'Open Setting'))
    await commands.executeCommand('workbench.action.openSettings', 'slir.slangc.path');
}

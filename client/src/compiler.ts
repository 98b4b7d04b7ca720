/** "Show IR of This Shader". */
import { createHash, randomUUID } from 'node:crypto';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { commands, ProgressLocation, Range, Uri, ViewColumn, window, workspace } from 'vscode';
import { CompilerOutputRequest, MAX_WHOLE_DUMP, type CompilerMessage } from '../../server/src/protocol/dumps';
import { SetTargetRequest, TargetsRequest, type TargetPick } from '../../server/src/protocol/targets';
import { openDump } from './dumps';
import type { Parts } from './parts';
import { inert, type Server } from './server';
import { ShaderProblems, type ShaderMessage } from './shader-problems';
import { dumpShader, type Compilation } from './slangc';
import { columnOf, isOnShow } from './tabs';
import { pickAmong, type TargetItem } from './target-picker';

/** slangc accepts `-target c`, but has no emitter for it. */
const UNUSABLE_TARGET = 'c';

export function registerCompiler(parts: Parts): void {
  const { server } = parts;
  const problems = new ShaderProblems(server);
  /** By shader. A run ends the one before, whose dump could otherwise come later and replace its own. */
  const runs = new Map<string, AbortController>();

  async function show(path: string, fresh: string): Promise<void> {
    const dump = Uri.file(path);
    const isWhole = (await stat(fresh)).size <= MAX_WHOLE_DUMP;
    const viewColumn = columnOf(dump);
    const isEdited = workspace.textDocuments.some(({ uri, isDirty }) => isDirty && uri.toString() === dump.toString());
    if (isWhole && viewColumn) await window.showTextDocument(dump, { viewColumn, preview: false });
    await rename(fresh, path);
    // The dump is for the target that was just picked, whatever was chosen for the last one.
    await server.ask(SetTargetRequest, { uri: dump.toString(), pick: null });
    // VS Code would reopen a closed dump at a line number of the earlier run.
    const place = viewColumn ? { viewColumn } : { viewColumn: ViewColumn.Beside, selection: new Range(0, 0, 0, 0) };
    if (isWhole) await window.showTextDocument(dump, { ...place, preview: false });
    else if (await isOnShow(server, dump.toString())) await parts.passes.open(dump.toString());
    else await openDump(parts, dump);
    if (isEdited) void offerRevert(dump);
  }

  server.command('slir.showShaderIr', async (given?: Uri) => {
    if (!workspace.isTrusted) throw new Error('slangc is not run in an untrusted workspace.');
    const shader = given ?? (await currentShader());
    if (!shader) return;
    if (shader.scheme !== 'file') throw new Error('Open a .slang file that is saved on disk first.');
    const pick = await pickShaderTarget(server, shader);
    if (!pick) return;
    await workspace.textDocuments.find(({ uri, isDirty }) => isDirty && uri.toString() === shader.toString())?.save();

    const abort = new AbortController();
    runs.get(shader.fsPath)?.abort();
    runs.set(shader.fsPath, abort);
    const compilation = compilationOf(shader, pick);
    const folder = join(
      server.context.globalStorageUri.fsPath,
      createHash('sha1').update(shader.fsPath).digest('hex').slice(0, 12),
    );
    await mkdir(folder, { recursive: true });
    // The dump on show is replaced only by another dump, and in one step.
    const fresh = join(folder, `${randomUUID()}.log`);
    try {
      const report = await problems.expect(shader);
      const outcome = await compile(compilation, fresh, abort);
      if (!outcome) return;
      const { hasIr, messages } = await server.ask(CompilerOutputRequest, { uri: Uri.file(fresh).toString() });
      await report(messages.map((message) => placed(message, compilation)));
      const name = basename(shader.fsPath, '.slang');
      if (hasIr) await show(join(folder, `${name}.${compilation.target}.slir`), fresh);
      else await rename(fresh, join(folder, `${name}.log`));
      if (outcome.failure || !hasIr)
        void explain(outcome.failure, messages, hasIr ? undefined : join(folder, `${name}.log`));
    } finally {
      await rm(fresh, { force: true });
    }
  });
}

/** The walk-through runs the command with no shader in front. */
async function currentShader(): Promise<Uri | undefined> {
  const uris = [window.activeTextEditor, ...window.visibleTextEditors].map((editor) => editor?.document.uri);
  const shown = uris.find((uri) => uri?.path.endsWith('.slang'));
  return shown ?? (await window.showOpenDialog({ title: 'Show IR of a Shader', filters: { Slang: ['slang'] } }))?.[0];
}

/** The target of the last run comes first, so that Enter repeats it. */
async function pickShaderTarget(server: Server, shader: Uri): Promise<TargetPick | null | undefined> {
  const { workspaceState } = server.context;
  const key = `shader ${shader.toString()}`;
  const settings = workspace.getConfiguration('slir', shader);
  const last = workspaceState.get<TargetPick>(key);
  const configured = {
    target: settings.get<string>('target') ?? '',
    profile: settings.get<string>('profile') || undefined,
  };
  const shortcuts = [
    { pick: last, description: 'as last time' },
    { pick: configured, description: 'from the settings' },
  ].flatMap(({ pick, description }): TargetItem[] => {
    if (!pick?.target || pick.target === UNUSABLE_TARGET) return [];
    return [{ label: inert(`${pick.target} ${pick.profile ?? ''}`.trim()), description, value: { pick } }];
  });
  const targets = (await server.ask(TargetsRequest, {})).filter(({ name }) => name !== UNUSABLE_TARGET);
  const items = [...shortcuts, ...targets.map((value) => ({ label: value.name, value }))];
  const pick = await pickAmong(items, { title: 'Show IR of This Shader', current: last });
  if (pick) await workspaceState.update(key, pick);
  return pick;
}

function compilationOf(shader: Uri, { target, profile }: TargetPick): Compilation {
  const settings = workspace.getConfiguration('slir', shader);
  const isConfigured = target === (settings.get<string>('target') || target);
  const directory = workspace.getWorkspaceFolder(shader)?.uri.fsPath ?? dirname(shader.fsPath);
  const expanded = (setting: string): string => setting.replaceAll('${workspaceFolder}', () => directory);
  return {
    compiler: expanded(settings.get<string>('slangc.path') || 'slangc'),
    shader: shader.fsPath,
    directory,
    target,
    profile,
    capabilities: isConfigured ? settings.get<string[]>('capabilities', []) : [],
    bufferLayout: settings.get<string>('bufferLayout'),
    matrixLayout: settings.get<string>('matrixLayout'),
    debugInfo: settings.get<boolean>('slangc.debugInfo'),
    extraArguments: settings.get<string[]>('slangc.arguments', []).map(String).map(expanded),
  };
}

/** Resolves to undefined if slangc was cancelled, or could not be started. */
async function compile(
  compilation: Compilation,
  path: string,
  abort: AbortController,
): Promise<{ failure: string | undefined } | undefined> {
  const options = { location: ProgressLocation.Notification, title: 'Running slangc', cancellable: true };
  try {
    return await window.withProgress(options, async (_, token) => {
      token.onCancellationRequested(() => abort.abort());
      return { failure: await dumpShader(compilation, path, abort.signal) };
    });
  } catch (error) {
    if (!abort.signal.aborted) void offerSetting(compilation.compiler, error);
    return undefined;
  }
}

/** A message that names no file is the shader's. */
const placed = (message: CompilerMessage, { shader, directory }: Compilation): ShaderMessage => ({
  ...message,
  file: Uri.file(resolve(directory, message.place?.file ?? shader)),
});

/** `log` holds what slangc printed, if none of it is IR. */
async function explain(failure: string | undefined, messages: readonly CompilerMessage[], log?: string): Promise<void> {
  const outcome = log
    ? 'It printed no IR, so any earlier dump stays.'
    : 'The dump has its messages and the snapshots so far.';
  const firstError = messages.find(({ severity }) => severity === 'error')?.text ?? '';
  const message = inert(`slangc ${failure ?? 'finished'}. ${outcome} ${firstError}`.trim());
  if ((await window.showWarningMessage(message, ...(log ? ['Show Its Output'] : []))) && log)
    await window.showTextDocument(Uri.file(log));
}

/** VS Code does not reload a document that has been edited. */
async function offerRevert(dump: Uri): Promise<void> {
  const message = inert(`${basename(dump.fsPath)} has unsaved edits, so it still shows the earlier run.`);
  if (!(await window.showWarningMessage(message, 'Discard Them and Show the New Dump'))) return;
  await window.showTextDocument(dump, { viewColumn: columnOf(dump) });
  await commands.executeCommand('workbench.action.files.revert');
}

async function offerSetting(compiler: string, error: unknown): Promise<void> {
  const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
  const why = isMissing ? 'was not found' : `could not be started (${String(error)})`;
  const message = `'${compiler}' ${why}. Put slangc on your PATH, or set slir.slangc.path to where it is.`;
  if (await window.showErrorMessage(inert(message), 'Open Setting'))
    await commands.executeCommand('workbench.action.openSettings', 'slir.slangc.path');
}

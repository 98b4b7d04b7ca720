/** Runs the user's own compiler, with no shell, and saves the dump that it prints on standard error. */
import { spawn } from 'node:child_process';
import { open, type FileHandle } from 'node:fs/promises';
import { createInterface } from 'node:readline';

export interface Compilation {
  readonly compiler: string;
  readonly shader: string;
  readonly directory: string;
  readonly target: string;
  readonly profile: string | undefined;
  readonly capabilities: readonly string[];
  readonly bufferLayout?: string;
  readonly matrixLayout?: string;
  readonly debugInfo?: boolean;
  readonly extraArguments: readonly string[];
}

/** The one message that slangc prints on standard output, among the generated code. */
const INTERNAL_ERROR = /internal compiler error: .*/;

/** slangc's options that change a layout, each with the directive's words for it. */
const LAYOUT_OPTIONS = new Map([
  ['-fvk-use-scalar-layout', 'buffer-layout=scalar'],
  ['-force-glsl-scalar-layout', 'buffer-layout=scalar'],
  ['-fvk-use-c-layout', 'buffer-layout=c'],
  ['-fvk-use-dx-layout', 'buffer-layout=dx'],
  ['-matrix-layout-row-major', 'matrix-layout=row'],
  ['-matrix-layout-column-major', 'matrix-layout=column'],
]);

/** The directive's words for those of `args` that set `key`. */
const layoutsIn = (args: readonly string[], key: string): string[] =>
  args.flatMap((argument) => LAYOUT_OPTIONS.get(argument) ?? []).filter((each) => each.startsWith(key));

/** There is no `-o`, which fails without `-entry`. */
function argumentsOf(compilation: Compilation): string[] {
  const { shader, target, profile, capabilities, bufferLayout, matrixLayout, debugInfo, extraArguments } = compilation;
  // With two options for one layout, the directive could not say which slangc obeyed.
  const isOpen = (key: string): boolean => layoutsIn(extraArguments, key).length === 0;
  return [
    shader,
    '-target',
    target,
    ...(profile ? ['-profile', profile] : []),
    ...capabilities.flatMap((capability) => ['-capability', capability]),
    ...(bufferLayout && isOpen('buffer-layout') ? [`-fvk-use-${bufferLayout}-layout`] : []),
    ...(matrixLayout && isOpen('matrix-layout') ? [`-matrix-layout-${matrixLayout}-major`] : []),
    ...(debugInfo ? ['-g'] : []),
    ...extraArguments,
    '-dump-ir',
  ];
}

/** A dump does not record its profile, its capabilities or its layouts, but here they are known. */
function directiveFor(compilation: Compilation): string {
  const args = argumentsOf(compilation);
  const valuesOf = (option: string): string[] =>
    args.filter((_, at) => args[at - 1] === option).map((value) => value.replace(/\s/g, ''));
  const orDefault = (key: string, choices: string[]): string[] => (choices.length > 0 ? choices : [`${key}=default`]);
  const targetChoices = [
    `target=${compilation.target}`,
    `profile=${valuesOf('-profile').at(-1) ?? 'default'}`,
    ...orDefault(
      'capability',
      valuesOf('-capability').map((name) => `capability=${name}`),
    ),
  ];
  const layouts = ['buffer-layout', 'matrix-layout'].flatMap((key) => orDefault(key, layoutsIn(args, key)));
  // With several targets the dump holds a program for each, which shows its own.
  const choices = valuesOf('-target').length > 1 ? layouts : [...targetChoices, ...layouts];
  return `// slir: ${choices.join(' ')}\n`;
}

async function runInto(file: FileHandle, compilation: Compilation, signal?: AbortSignal): Promise<string | undefined> {
  const { compiler, directory } = compilation;
  await file.write(directiveFor(compilation));
  const child = spawn(compiler, argumentsOf(compilation), {
    cwd: directory,
    stdio: ['ignore', 'pipe', file.fd],
    signal,
  });
  let internalError: string | undefined;
  if (child.stdout)
    createInterface(child.stdout).on('line', (line) => (internalError ??= INTERNAL_ERROR.exec(line)?.[0]));
  const failure = await new Promise<string | undefined>((resolve, reject) => {
    child.on('error', reject).on('close', (status, cause) => {
      if (cause) resolve(`crashed with ${cause}`);
      else resolve(status ? `failed with status ${status}` : undefined);
    });
  });
  if (failure && internalError) await file.write(`\n${internalError}\n`);
  return failure;
}

/** Resolves to how the compiler failed, if it did. Whatever it printed until then is in the file. */
export async function dumpShader(
  compilation: Compilation,
  path: string,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const file = await open(path, 'w');
  return runInto(file, compilation, signal).finally(() => file.close());
}

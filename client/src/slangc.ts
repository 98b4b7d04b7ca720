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
  readonly debugInfo?: boolean;
  readonly extraArguments: readonly string[];
}

/** The one message that slangc prints on standard output, among the generated code. */
const INTERNAL_ERROR = /internal compiler error: .*/;

/** There is no `-o`, which fails without `-entry`. */
function argumentsOf({ shader, target, profile, capabilities, debugInfo, extraArguments }: Compilation): string[] {
  return [
    shader,
    '-target',
    target,
    ...(profile ? ['-profile', profile] : []),
    ...capabilities.flatMap((capability) => ['-capability', capability]),
    ...(debugInfo ? ['-g'] : []),
    ...extraArguments,
    '-dump-ir',
  ];
}

/** A dump does not record its profile or capabilities, but here they are known. */
function directiveFor({ target, profile, capabilities }: Compilation): string {
  const choices = [
    `target=${target}`,
    ...(profile ? [`profile=${profile}`] : []),
    ...capabilities.map((name) => `capability=${name}`),
  ];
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

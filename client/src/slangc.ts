/** Runs the user's own compiler, with no shell, and saves the dump that it prints on standard error. */
import { spawn } from 'node:child_process';
import { open } from 'node:fs/promises';

export interface Compilation {
  readonly compiler: string;
  readonly shader: string;
  readonly directory: string;
  readonly target: string;
  readonly profile: string | undefined;
  readonly capabilities: readonly string[];
  readonly extraArguments: readonly string[];
}

/** There is no `-o`, which fails without `-entry`. */
export const argumentsOf = ({ shader, target, profile, capabilities, extraArguments }: Compilation): string[] => [
  shader,
  '-target',
  target,
  ...(profile ? ['-profile', profile] : []),
  ...capabilities.flatMap((capability) => ['-capability', capability]),
  ...extraArguments,
  '-dump-ir',
];

/** Resolves to how the compiler failed, if it did. Whatever it printed until then is in the file. */
export async function dumpShader(
  compilation: Compilation,
  path: string,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const { compiler, directory, target, profile, capabilities } = compilation;
  const file = await open(path, 'w');
  try {
    // A dump does not record its target, but here it is known.
    const choices = [
      `target=${target}`,
      ...(profile ? [`profile=${profile}`] : []),
      ...capabilities.map((name) => `capability=${name}`),
    ];
    await file.write(`// slir: ${choices.join(' ')}\n`);
    return await new Promise((resolve, reject) => {
      spawn(compiler, argumentsOf(compilation), { cwd: directory, stdio: ['ignore', 'ignore', file.fd], signal })
        .on('error', reject)
        .on('exit', (status, cause) =>
          resolve(cause ? `crashed with ${cause}` : status ? `failed with status ${status}` : undefined),
        );
    });
  } finally {
    await file.close();
  }
}

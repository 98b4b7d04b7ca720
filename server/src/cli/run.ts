import { InvalidArgumentError, type Command } from 'commander';
import { Refusal } from '../base/refusal';
import { run } from '../driver';
import { parseWords, type Call } from '../driver/run/call';
import { describeInexact, summarize, type Outcome, type Returned } from '../driver/run/runner';
import { loadSnapshot, withSharedFlags, type SharedFlags } from './input';
import { ERRORS_REPORTED, failWith, say, sayJson, warn } from './output';
import type { Reporter } from './reporter';

interface Flags extends SharedFlags {
  readonly function?: string;
  readonly arg?: string[];
  readonly buffer?: Call['buffers'];
  readonly targetLayout?: boolean;
  readonly compare?: boolean;
  readonly json?: boolean;
}

const MAX_FRAMES = 12;

export function addRun(program: Command): void {
  withSharedFlags(program.command('run'))
    .description('run the entry point, or one function')
    .argument('<FILE>')
    .option('--function <NAME>', 'the function to run')
    .option('--arg <VALUE...>', 'its arguments, such as 7, 2.5, [1,2] or Hit{1,2}')
    .option('--buffer <[NAME=]WORDS>', "a buffer's 32-bit words, such as 1,2,3; repeatable", addBuffer)
    .option('--target-layout', 'lay buffers out as the target does, not naturally; --buffer-layout implies it')
    .option('--compare', "run again after each of slir's own passes, and name the first that changes the result")
    .option('--json', 'print the result as JSON')
    .action(runFile);
}

export function addBuffer(text: string, earlier: Call['buffers'] = []): Call['buffers'] {
  const at = text.lastIndexOf('=');
  const words = parseWords(text.slice(at + 1));
  if (typeof words === 'string') throw new InvalidArgumentError(words);
  return [...earlier, { name: at < 0 ? undefined : text.slice(0, at), words }];
}

async function runFile(file: string, flags: Flags): Promise<void> {
  const loaded = await loadSnapshot(file, flags);
  const { dump, chosen, reporter } = loaded;
  const call = {
    function: flags.function,
    args: flags.arg?.join(', '),
    buffers: flags.buffer ?? [],
    usesTargetLayout: flags.targetLayout,
  };
  const { diagnostics, before, after, changedBy, caveat } = run(loaded, call, {
    compare: flags.compare ? 'every-pass' : undefined,
  });
  reporter.print(diagnostics, warn);
  if (!before) return;
  if (before.kind === 'refused') throw new Refusal(`cannot run this: ${before.reason}`);
  if (caveat) warn(`slir: note: ${caveat}`);
  if (before.kind !== 'returned') return reportStop(before, reporter);

  const { target, targetSource, slangSource } = chosen;
  const choice = { target: target.name, targetSource, slang: target.release, slangSource };
  if (flags.json) sayJson({ ...toJson(before), ...(after && { changedBy: changedBy ?? null }), ...choice });
  else if (!after) say(summarize(before));
  else {
    say(`before lowering: ${summarize(before)}\nafter lowering:  ${summarize(after)}`);
    say(verdictOf(changedBy, dump.snapshots.length > 1));
  }
  for (const note of describeInexact(before)) warn(`slir: note: ${note}`);
  if (after)
    warn("slir: note: --compare runs slir's own passes. To compare slangc's, give its whole dump to slir bisect.");
  if (changedBy) failWith(ERRORS_REPORTED);
}

/** In a dump, a reader would take a bare "pass" for one of slangc's. */
function verdictOf(changedBy: string | undefined, isDump: boolean): string {
  if (!isDump)
    return changedBy ? `${changedBy} is the first pass that changes the result.` : 'No pass changes the result.';
  const found = changedBy
    ? `${changedBy} is the first of slir's own passes that changes`
    : "None of slir's own passes changes";
  return `${found} the result. slangc's passes were not compared: slir bisect does that.`;
}

function toJson({ buffers, json, written, inexact }: Returned): object {
  return {
    buffers: Object.fromEntries(buffers.map(({ name, words }) => [name, words])),
    returned: json,
    written: Object.fromEntries(written.map(({ name, json }) => [name, json])),
    inexact: Object.fromEntries(inexact.map(({ name = 'returned', words }) => [name, words.map(({ index }) => index)])),
  };
}

function reportStop({ reason, frames }: Extract<Outcome, { reason: string }>, reporter: Reporter): void {
  const [innermost] = frames;
  const stack = frames.slice(0, MAX_FRAMES).map(({ span, message }) => `  in ${message}, at ${reporter.place(span)}`);
  const more = frames.length > MAX_FRAMES ? [`  and ${frames.length - MAX_FRAMES} more`] : [];
  const excerpt = innermost ? reporter.excerpt(innermost.span) : [];
  warn(
    [
      `${innermost ? reporter.place(innermost.span) : 'slir'}: the run stopped: ${reason}`,
      ...excerpt,
      ...stack,
      ...more,
    ].join('\n'),
  );
  failWith(ERRORS_REPORTED);
}

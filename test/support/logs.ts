/** The ways in which tools and people wrap what slangc printed. */

const eachLine = (prefixOf: (line: number) => string) => (text: string) =>
  text
    .split(/(?<=\n)/)
    .map((line, at) => prefixOf(at + 1) + line)
    .join('');

const twoDigits = (count: number): string => String(count % 60).padStart(2, '0');
const clock = (line: number): string => `23:${twoDigits(line >> 3)}:${twoDigits(line)}`;

function powerShell(text: string, position = 'At line:1 char:1'): string {
  const [first, ...rest] = text.split('\n');
  const record = [
    `slangc.exe : ${first}`,
    position,
    '+ slangc.exe a.slang -target hlsl -dump-ir 2> a.slir',
    `+ ${'~'.repeat(50)}`,
    `    + CategoryInfo          : NotSpecified: (${first.trimEnd()}:String) [], RemoteException`,
    '    + FullyQualifiedErrorId : NativeCommandError',
    ' ',
  ];
  return [...record, ...rest].join('\n');
}

const timestamps = eachLine((line) => `2031-05-06T${clock(line)}.${(line * 7919) % 1e7}Z `);

/** Each keeps the dump's lines as they are, and puts something before them. */
export const PREFIXES: Record<string, (text: string) => string> = {
  'ISO timestamps': timestamps,
  'a job, a step and a time': eachLine((line) => `build (linux)\tRun tests\t2031-05-06T${clock(line)}Z `),
  'a clock in brackets': eachLine((line) => `[${clock(line)}] `),
  'a padded uptime': eachLine((line) => `[${(line * 3.7).toFixed(3).padStart(9)}] `),
  'a system log': eachLine((line) => `${line < 9 ? 'May 31' : 'Jun  1'} ${clock(line)} builder slangc[77]: `),
  'log levels': eachLine((line) => (line % 3 ? '[INFO] ' : '[WARN] ')),
  'a quoted mail': (text) => eachLine(() => '> ')(text).replace(/^> $/gm, '>'),
  'a mail quoted twice': eachLine(() => '> > '),
  MSBuild: eachLine(() => '1>'),
  CTest: eachLine(() => '12: '),
  'line numbers': eachLine((line) => `${String(line).padStart(6)}\t`),
  "grep's line numbers": eachLine((line) => `out.log:${line}:`),
  'a container build': eachLine((line) => `#14 ${(line * 0.73).toFixed(line > 12 ? 1 : 3)} `),
  "a service's name in colour": eachLine(() => '\x1b[36mshaders-1  | \x1b[0m'),
  'a test runner': eachLine(() => 'E   '),
  'a patch': eachLine(() => '+'),
};

/** These also add lines. */
export const LOGS: Record<string, (text: string) => string> = {
  ...PREFIXES,
  "a build server's marks on messages": (text) => timestamps(text.replace(/^(error|warning)\b/gm, '##[$1]$1')),
  'Windows PowerShell': powerShell,
  'Windows PowerShell in French': (text) => powerShell(text, 'Au caractère Ligne:1 : 1'),
  'Windows PowerShell on a build server': (text) => timestamps(powerShell(text)),
};

/** As a debug build prints it for `-dump-ir-ids`: a number before each instruction and decoration. */
export function withDebugIds(text: string): string {
  let id = 4000;
  return text.replace(/^([\t ]*\[?)(?=[a-z])(?!param |warning|error)/gim, (lead) => `${lead}{${id++}}\t`);
}

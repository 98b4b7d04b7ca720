/** What the server and the client call files, so that two of one name can be told apart. */
import { URI } from 'vscode-uri';
import { VIEW_SCHEME } from './views';

const AS_SAVED = 'as saved';

/** By scheme. Each comparison with the clipboard has a scheme of its own. */
const VERSIONS: readonly (readonly [RegExp, string])[] = [
  [/^clipboardCompare\d+:/, 'from the clipboard'],
  [/^(showModifications|conflictResolution):/, AS_SAVED],
  [/^(vscode-bulkeditpreview[\w-]*|private):/, 'as proposed'],
];

export const isGitVersion = (uri: string): boolean => uri.startsWith('git:');

/** The Git extension puts the revision in the query. An empty one, or `~`, is the index. */
function gitVersionOf(uri: string): string {
  const [, ref] = /"ref":"([\w.~^-]*)"/.exec(decoded(uri)) ?? [];
  if (ref === undefined) return 'from Git';
  return ref === '' || ref === '~'
    ? 'from the Git index'
    : `from Git ${ref.replace(/^([\da-f]{7})[\da-f]{33,}/, '$1')}`;
}

/** Only the name of the file that an entry is kept in tells it from the others. */
function historyVersionOf(uri: string): string {
  const [, entry] = /"location":"[^"]*\/(\w+)[^"/]*"/.exec(decoded(uri)) ?? [];
  return entry ? `from Local History ${entry}` : 'from Local History';
}

/** VS Code and its extensions open another version of a file under the file's own path. Most say which in a query. */
export function versionOf(uri: string): string | undefined {
  if (isGitVersion(uri)) return gitVersionOf(uri);
  if (uri.startsWith('vscode-local-history:')) return historyVersionOf(uri);
  const [, known] = VERSIONS.find(([scheme]) => scheme.test(uri)) ?? [];
  const scheme = uri.slice(0, uri.indexOf(':'));
  const isVersion = uri.includes('?') && !['file', 'untitled', VIEW_SCHEME].includes(scheme);
  return known ?? (isVersion ? `from ${scheme}` : undefined);
}

export const isOtherVersion = (uri: string): boolean => versionOf(uri) !== undefined;

export const isSavedVersion = (uri: string): boolean => versionOf(uri) === AS_SAVED;

/** In a browser, files have the scheme of the workspace and not `file`. */
export function workingCopyOf(uri: string, [folder = 'file:///']: readonly string[]): string {
  if (!isOtherVersion(uri)) return uri;
  const { scheme, authority } = URI.parse(folder);
  return URI.from({ scheme, authority, path: URI.parse(uri).path.replace(/^\/?/, '/') }).toString();
}

const tailOf = (uri: string, length: number): string => uri.split(/[/:]/).slice(-length).join('/');

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The path within its workspace folder, or else the name, and more of the path if that is another's label too. */
function pathLabel(uri: string, folders: readonly string[], other: string): string {
  const roots = folders.map((each) => each.replace(/\/?$/, '/'));
  const root = roots.find((each) => uri.startsWith(each));
  const within = root && uri.slice(root.length);
  // Each other folder may have a file of the same path.
  const namesakes = [other, ...(within ? roots.map((each) => each + within) : [])].filter((each) => each !== uri);
  let length = within ? within.split('/').length : 1;
  while (length < uri.length && namesakes.some((each) => tailOf(uri, length) === tailOf(each, length))) length++;
  return decoded(tailOf(uri, length));
}

export function fileLabel(uri: string, folders: readonly string[], other = uri): string {
  const label = pathLabel(workingCopyOf(uri, folders), folders, workingCopyOf(other, folders));
  const version = versionOf(uri);
  return version ? `${label}, ${version}` : label;
}

/** One file, or the two of a comparison. */
export function filesLabel([first = '', second = first]: readonly string[], folders: readonly string[] = []): string {
  const label = fileLabel(first, folders, second);
  return second === first ? label : `${label} ↔ ${fileLabel(second, folders, first)}`;
}

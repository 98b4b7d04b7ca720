/** What the server and the client call files, so that two of one name can be told apart. */

const tailOf = (uri: string, length: number): string => uri.split(/[/:]/).slice(-length).join('/');

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The path within its workspace folder, or else the name, and more of the path if that is another's label too. */
export function fileLabel(uri: string, folders: readonly string[], other = uri): string {
  const folder = folders.map((each) => each.replace(/\/?$/, '/')).find((each) => uri.startsWith(each));
  // Among several folders, the folder's own name is part of the path.
  let length = folder ? uri.slice(folder.length).split('/').length + Number(folders.length > 1) : 1;
  while (other !== uri && length < uri.length && tailOf(uri, length) === tailOf(other, length)) length++;
  return decoded(tailOf(uri, length));
}

/** One file, or the two of a comparison. */
export function filesLabel([first = '', second = first]: readonly string[], folders: readonly string[] = []): string {
  const label = fileLabel(first, folders, second);
  return second === first ? label : `${label} ↔ ${fileLabel(second, folders, first)}`;
}

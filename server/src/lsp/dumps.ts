/** The dumps whose snapshots can be listed: open documents, and files on disk of any size. */
import { stat } from 'node:fs/promises';
import { URI } from 'vscode-uri';
import { bytesOnDisk } from '../driver/dump/bytes';
import { Refusal } from '../base/refusal';
import { dumpInEditor, dumpInFile, type Dump } from '../driver/dump/dump';
import { whyNotIr } from '../syntax/stream-text';
import type { OpenDocument } from './open-document';
import { fileNameOf } from './view-uri';
import type { Workspace } from './workspace';

const KEPT_INDEXES = 8;

export class Dumps {
  private readonly inEditor = new WeakMap<OpenDocument, { version: number; dump: Dump }>();
  private readonly onDisk = new Map<string, { stamp: string; dump: Dump }>();

  constructor(private readonly workspace: Workspace) {}

  /** `onProgress` is given the fraction done, and may throw to cancel. */
  async of(uri: string, onProgress?: (fraction: number) => void): Promise<Dump> {
    const document = this.workspace.documents.get(uri);
    return document ? this.ofDocument(document) : this.ofFile(uri, onProgress);
  }

  /** The start of a dump that has been listed, which has its directive. */
  headOf(uri: string): string {
    return this.workspace.documents.get(uri)?.source.text ?? this.onDisk.get(uri)?.dump.head ?? '';
  }

  /** What is known of a file on disk without reading it again. */
  indexed(uri: string): Dump | undefined {
    return this.onDisk.get(uri)?.dump;
  }

  private ofDocument(document: OpenDocument): Dump {
    const { text, source } = document;
    let known = this.inEditor.get(document);
    if (known?.version !== text.version)
      known = { version: text.version, dump: dumpInEditor(source, (offset) => text.positionAt(offset).line) };
    this.inEditor.set(document, known);
    return known.dump;
  }

  private async ofFile(uri: string, onProgress?: (fraction: number) => void): Promise<Dump> {
    const { scheme, fsPath } = URI.parse(uri);
    const info = scheme === 'file' ? await stat(fsPath).catch(() => undefined) : undefined;
    if (!info?.isFile()) throw new Refusal(`${fileNameOf(uri)} is neither open nor a file that can be read`);
    const stamp = `${info.size} ${info.mtimeMs}`;
    const known = this.onDisk.get(uri);
    if (known?.stamp === stamp) return known.dump;

    const dump = await dumpInFile(bytesOnDisk(fsPath), { onProgress: (bytes) => onProgress?.(bytes / info.size) });
    const why = whyNotIr(dump.head);
    if (why) throw new Refusal(why);
    this.onDisk.set(uri, { stamp, dump });
    for (const old of [...this.onDisk.keys()].slice(0, -KEPT_INDEXES)) this.onDisk.delete(old);
    return dump;
  }
}

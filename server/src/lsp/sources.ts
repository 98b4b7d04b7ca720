/**
 * The text and the target of each file, whether it is open or only on disk. A preview, a snapshot or a diff has no
 * target of its own: it has its file's.
 */
import { Refusal } from '../base/refusal';
import type { Dump } from '../driver/dump/dump';
import { detectedChoice, predecessorOf, type Outline, type SnapshotSummary } from '../driver/dump/outline';
import { outlineOf } from '../driver/dump/scanner';
import type { Configuration } from '../driver/lowering';
import { withIdRecord, withIdRecordIn, type WithIdRecord } from '../driver/recorded-ids';
import { SPECIALIZATION } from '../passes/pipeline';
import { workingCopyOf } from '../protocol/file-labels';
import type { TargetPick } from '../protocol/targets';
import { readDirective } from '../syntax/directive';
import type { TargetName } from '../target/capabilities';
import { choiceOfDirective } from '../target/directives';
import { chooseTarget, type ChosenTarget, type Target, type TargetChoice } from '../target/target';
import { Disk } from './disk';
import type { OpenDocument } from './open-document';
import { choiceOfPick, Picks } from './picks';
import { findNamed } from './snapshot-names';
import { fileNameOf, fileOf, isLowered, viewOf, type View } from './view-uri';
import type { Call, Workspace } from './workspace';

/** A preview does, and so does a step once generics are specialized. */
function hasIdsInText({ kind, side, pass }: View & { pass?: string }): boolean {
  const isEarly = SPECIALIZATION.some((each) => each === pass) && (side === 'before' || pass !== SPECIALIZATION.at(-1));
  return kind === 'lowered' || (kind === 'step' && !isEarly);
}

export class Sources {
  readonly disk: Disk;
  readonly picks: Picks;

  constructor(private readonly workspace: Workspace) {
    this.disk = new Disk(workspace);
    this.picks = new Picks(workspace);
  }

  /** The file behind `uri`, as it is now. Where a request has several, `label` says which one is not IR. */
  async dump(uri: string, call?: Call, label?: string): Promise<Dump> {
    const file = fileOf(uri);
    const dump = this.workspace.documents.get(file)?.dump ?? (await this.disk.dump(file, call));
    if (dump.whyNotIr) throw new Refusal(label ? `${label}: ${dump.whyNotIr}` : dump.whyNotIr);
    return dump;
  }

  /** For the end of long work. A dump on disk is read a part at a time, so the parts may be of two versions. */
  async confirmUnchanged(uri: string, dump: Dump): Promise<void> {
    if (!('reader' in dump)) return;
    const file = fileOf(uri);
    await this.disk.look(file);
    if (this.disk.indexed(file) !== dump) throw new Refusal(`${fileNameOf(file)} changed during the run. Start again.`);
  }

  /** A snapshot of an open document, with the IDs that the rest of its dump records. */
  async excerpt(document: OpenDocument, index: number): Promise<WithIdRecord> {
    const { view, source } = document;
    const own = document.excerpt(index);
    if (!view) return withIdRecordIn(source, own);
    const dump = await this.dump(view.source);
    const shown = this.snapshotShownBy(view);
    const origin = shown && view.kind !== 'snapshot' ? await dump.excerpt(shown.index) : undefined;
    const excerpt = { ...own, origin, unclosed: own.unclosed || shown?.unclosed === true };
    if (hasIdsInText(view)) return withIdRecordIn(source, excerpt);
    const { idRecord } = await withIdRecord(dump, { ...excerpt, index: shown?.index ?? 0 });
    return { ...excerpt, label: excerpt.label ?? shown?.label, idRecord };
  }

  snapshotShownBy(view: View): SnapshotSummary | undefined {
    return this.outline(view.source)?.snapshots[(this.indexShownBy(view) ?? 0) - 1];
  }

  /** Undefined for a file that is neither open nor indexed yet. */
  outline(file: string): Outline | undefined {
    const document = this.workspace.documents.get(file);
    return document ? outlineOf(document.source) : this.disk.indexed(file);
  }

  /** The number in its file of the snapshot that a view shows, if the file still has it. */
  indexShownBy({ source, snapshot, side, before, kind }: View): number | undefined {
    const outline = this.outline(source);
    if (!outline || snapshot === undefined) return undefined;
    const index = findNamed(outline, snapshot)?.index;
    if (kind !== 'diff' || side !== 'before') return index;
    if (before === undefined) return predecessorOf(outline, index ?? 0) || undefined;
    return before === null ? undefined : findNamed(outline, before)?.index;
  }

  /** `index` matters only in a dump that holds programs for several targets. A view knows its own. */
  target(uri: string, index?: number, pick = this.pickOf(fileOf(uri))): ChosenTarget {
    const view = viewOf(uri);
    const file = view?.source ?? uri;
    const outline = this.workspace.documents.get(file)?.settledOutline ?? this.disk.indexed(file);
    const chosen = chooseTarget(
      pick ? choiceOfPick(pick) : {},
      this.directiveOf(file) ?? {},
      outline ? detectedChoice(outline, view ? this.indexShownBy(view) : index) : {},
      this.workspace.settings.choice,
    );
    return isLowered(view) ? { ...chosen, settledFor: { ...chosen.settledFor, lowering: chosen.target.name } } : chosen;
  }

  /** For showing other targets beside the file's own. */
  targetIfPicked(uri: string, index: number, name: TargetName): Target {
    const { target } = this.target(uri, index);
    return target.name === name ? target : this.target(uri, index, { target: name }).target;
  }

  configuration(uri: string, index?: number): Configuration {
    return { target: this.target(uri, index).target, dispatch: this.workspace.settings.dispatch };
  }

  /** The versions of a file share it, so that the two sides of their diff agree. */
  pickOf(version: string): TargetPick | undefined {
    const file = workingCopyOf(version, this.workspace.folders);
    return this.picks.of(file, this.directiveOf(file));
  }

  /** Undefined if the file is not read yet. A file is empty for a moment while a program writes it. */
  directiveOf(file: string, ifEmpty?: TargetChoice): TargetChoice | undefined {
    const head = this.workspace.documents.get(file)?.source.text ?? this.disk.indexed(file)?.head;
    if (head === undefined) return undefined;
    return head ? choiceOfDirective(readDirective(head)) : ifEmpty;
  }
}

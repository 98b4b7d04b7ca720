/** The target that the user picked for each file. The client keeps them from one session to the next. */
import { PicksChanged, type SavedPick, type TargetPick } from '../protocol/targets';
import type { Rename } from '../protocol/views';
import { DEFAULT_PROFILE, type TargetChoice } from '../target/target';
import { isWithin, renamedUri } from './view-uri';
import type { Workspace } from './workspace';

export const choiceOfPick = ({ target, profile = DEFAULT_PROFILE }: TargetPick): TargetChoice => ({ target, profile });

/** A target can be picked in an earlier version of a file, before the file itself is read. */
const NOT_READ = '';

const isSavedPick = (saved: Partial<SavedPick> | null): boolean =>
  typeof saved?.uri === 'string' && typeof saved.pick?.target === 'string';

export class Picks {
  private readonly byFile = new Map<string, SavedPick>();
  /** That of the untitled document last closed, which may turn out to have been saved under a name. */
  private aside: SavedPick | undefined;

  /** Called when a changed directive has ended a file's pick. */
  onEnd: (file: string) => void = () => {};

  constructor(private readonly workspace: Workspace) {}

  restore(saved: unknown): void {
    if (!Array.isArray(saved)) return;
    for (const each of saved.filter(isSavedPick) as SavedPick[]) this.byFile.set(each.uri, each);
  }

  /** A pick beats the directive only until that is changed. `directive` is undefined if the file is not read yet. */
  of(file: string, directive: TargetChoice | undefined): TargetPick | undefined {
    const saved = this.byFile.get(file);
    if (!saved || !directive || saved.directive === JSON.stringify(directive)) return saved?.pick;
    if (saved.directive === NOT_READ) {
      this.set(file, saved.pick, directive);
      return saved.pick;
    }
    this.clear(file);
    this.onEnd(file);
    return undefined;
  }

  set(file: string, { target, profile }: TargetPick, directive: TargetChoice | undefined): void {
    const seen = directive ? JSON.stringify(directive) : NOT_READ;
    this.byFile.set(file, { uri: file, pick: { target, profile }, directive: seen });
    this.save();
  }

  /** Moves the picks of a renamed file, or of the files in a renamed folder. Returns the files whose picks have changed. */
  move(rename: Rename): string[] {
    const aside = this.aside?.uri === rename.oldUri ? [this.aside] : [];
    this.aside = undefined;
    const moved = [...aside, ...this.byFile.values()].filter(({ uri }) => renamedUri(uri, rename) !== uri);
    const renamed = moved.map((saved) => ({ ...saved, uri: renamedUri(saved.uri, rename) }));
    // These were made for a file that had the new name before.
    const replaced = [...this.byFile.values()].filter(({ uri }) => isWithin(uri, rename.newUri));
    for (const { uri } of [...moved, ...replaced]) this.byFile.delete(uri);
    for (const saved of renamed) this.byFile.set(saved.uri, saved);
    const changed = new Set([...renamed, ...replaced].map(({ uri }) => uri));
    if (changed.size > 0) this.save();
    return [...changed];
  }

  setAside(file: string): void {
    this.aside = this.byFile.get(file);
    this.clear(file);
  }

  clear(file: string): void {
    if (this.byFile.delete(file)) this.save();
  }

  private save(): void {
    this.workspace.notify(PicksChanged, { picks: [...this.byFile.values()] });
  }
}

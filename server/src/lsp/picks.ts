/** The target that the user picked for each file. The client keeps them from one session to the next. */
import { PicksChanged, type SavedPick, type TargetPick } from '../protocol/targets';
import { DEFAULT_PROFILE, type TargetChoice } from '../target/target';
import type { Workspace } from './workspace';

export const choiceOfPick = ({ target, profile = DEFAULT_PROFILE }: TargetPick): TargetChoice => ({ target, profile });

const isSavedPick = (saved: Partial<SavedPick> | null): boolean =>
  typeof saved?.uri === 'string' && typeof saved.pick?.target === 'string';

export class Picks {
  private readonly byFile = new Map<string, SavedPick>();

  constructor(private readonly workspace: Workspace) {}

  restore(saved: unknown): void {
    if (!Array.isArray(saved)) return;
    for (const each of saved.filter(isSavedPick) as SavedPick[]) this.byFile.set(each.uri, each);
  }

  /** A pick beats the directive only until that is changed. `directive` is undefined if the file is not read yet. */
  of(file: string, directive: TargetChoice | undefined): TargetPick | undefined {
    const saved = this.byFile.get(file);
    if (!saved || !directive || saved.directive === JSON.stringify(directive)) return saved?.pick;
    this.clear(file);
    return undefined;
  }

  set(file: string, { target, profile }: TargetPick, directive: TargetChoice): void {
    this.byFile.set(file, { uri: file, pick: { target, profile }, directive: JSON.stringify(directive) });
    this.save();
  }

  clear(file: string): void {
    if (this.byFile.delete(file)) this.save();
  }

  private save(): void {
    this.workspace.notify(PicksChanged, { picks: [...this.byFile.values()] });
  }
}

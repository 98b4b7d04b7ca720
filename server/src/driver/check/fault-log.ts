/** Keeps each fault of a dump once, where it first appears. slangc prints it again after every later pass. */
import { groupBy, memo } from '../../base/collections';
import { isError, type Diagnostic } from '../../base/diagnostic';
import { LIMITS } from '../../base/limits';
import { detached } from '../../base/text';
import { linkageOfGlobal } from '../../diff/identity';
import { displayName } from '../../ir/describe';
import { SyntaxViews } from '../../ir/text/syntax-view';
import { isUnlinked, passNameOf } from '../../syntax/snapshot-index';
import type { ParsedExcerpt } from '../excerpt';
import { withShaderLines } from '../shader/locate';

interface Fault {
  readonly diagnostic: Diagnostic;
  /** What is wrong, without the names of values, which passes change. */
  readonly kind: string;
  /** The kind, the function or type that has it, and how many like it come first there. */
  readonly key: string;
  /** The same by linkage name, which tells two modules' namesakes apart, but which passes change. */
  readonly linkedKey: string;
}

/** Passes that copy code, and its faults with it. */
const COPIES_CODE = /inlin|specializ|unroll/i;

export class FaultLog {
  private readonly reported: Diagnostic[] = [];
  private errorCount = 0;
  /** By key, the index in `reported`. Those of the unlinked modules hold for every program linked from them. */
  private readonly inModules = new Map<string, number>();
  private readonly inProgram = new Set<string>();
  private wasLinked = false;
  /** The keys of the snapshot before, by kind. */
  private previous = new Map<string, Fault[]>();

  get diagnostics(): Diagnostic[] {
    return this.reported;
  }

  /** It has more errors than are ever shown, so nothing in a later snapshot would be. */
  get isFull(): boolean {
    return this.errorCount > LIMITS.diagnostics;
  }

  /** For an unlinked module, or the first snapshot of a program. Faults of the `text` are reported in any case. */
  addFirst(snapshot: ParsedExcerpt, text: readonly Diagnostic[], found: readonly Diagnostic[]): void {
    // A module after a linked program starts another compilation.
    if (this.wasLinked && isUnlinked(snapshot)) this.inModules.clear();
    this.wasLinked = !isUnlinked(snapshot);
    this.inProgram.clear();
    const ofText = this.worthKeeping(text);
    const faults = identify(snapshot, [...ofText, ...this.worthKeeping(found)]);
    faults.forEach((fault, at) =>
      isUnlinked(snapshot) ? this.addOfModule(fault) : this.addOfProgram(fault, at < ofText.length),
    );
    this.previous = groupBy(faults, ({ kind }) => kind);
  }

  private addOfModule({ diagnostic, key, linkedKey }: Fault): void {
    const at = this.keep(diagnostic);
    for (const each of [key, linkedKey]) memo(this.inModules, each, () => at);
  }

  /** Linking may make an error of a module's warning, by making its code live. */
  private addOfProgram({ diagnostic, key, linkedKey }: Fault, isOfText: boolean): void {
    const at = isOfText ? undefined : (this.inModules.get(linkedKey) ?? this.inModules.get(key));
    const earlier = at === undefined ? undefined : this.reported[at];
    if (!earlier || (isError(diagnostic) && !isError(earlier))) this.keep(diagnostic, at);
    this.inProgram.add(key);
  }

  /** As `addFirst`, when no snapshot follows. With nothing to match its faults against, it needs no syntax tree. */
  addLast(snapshot: ParsedExcerpt, text: readonly Diagnostic[], found: readonly Diagnostic[]): void {
    if (this.inModules.size > 0) return this.addFirst(snapshot, text, found);
    for (const diagnostic of withShaderLines(snapshot, [...text, ...found])) this.keep(diagnostic);
  }

  /** For each later snapshot in turn. */
  addLater(snapshot: ParsedExcerpt, found: readonly Diagnostic[]): void {
    const pass = passNameOf(snapshot.label ?? '');
    const byKind = groupBy(identify(snapshot, this.worthKeeping(found)), ({ kind }) => kind);
    for (const [kind, faults] of byKind) {
      const before = this.previous.get(kind) ?? [];
      const keys = new Set(faults.map(({ key }) => key));
      const fresh = faults.filter(({ key }) => !this.inProgram.has(key) && !this.inModules.has(key));
      // A fault that left one place and turns up in another has moved, as when its function is renamed.
      const moved = before.filter(({ key }) => !keys.has(key)).length;
      const inherited = before.length > 0 && COPIES_CODE.test(pass) ? fresh.length : moved;
      fresh.forEach(({ diagnostic, key }, at) => {
        this.inProgram.add(key);
        if (at < inherited) return;
        const message = `${diagnostic.message} It first appears in snapshot ${snapshot.index}, ${snapshot.label}.`;
        this.keep({ ...diagnostic, message });
      });
    }
    this.previous = byKind;
  }

  /** Only so many are ever shown, errors first. */
  private worthKeeping(found: readonly Diagnostic[]): readonly Diagnostic[] {
    return this.reported.length > LIMITS.diagnostics ? found.filter(isError) : found;
  }

  private keep(diagnostic: Diagnostic, at = this.reported.length): number {
    if (isError(diagnostic)) this.errorCount++;
    // A message may quote its snapshot, and must not keep that in memory.
    this.reported[at] = { ...diagnostic, message: detached(diagnostic.message) };
    return at;
  }
}

function identify(snapshot: ParsedExcerpt, diagnostics: readonly Diagnostic[]): Fault[] {
  if (diagnostics.length === 0) return [];
  const views = new SyntaxViews(snapshot.tree);
  const counts = new Map<string, number>();
  function numbered(fault: string): string {
    // Numbered names are dealt afresh in each snapshot.
    const text = fault.replace(/%\d+/g, '%');
    const count = counts.get(text) ?? 0;
    counts.set(text, count + 1);
    return detached(`${count} ${text}`);
  }
  return withShaderLines(snapshot, diagnostics).map((diagnostic, at) => {
    // A pass may move a fault to another line of the shader, so the line is no part of its key.
    const { span, code, message } = diagnostics[at] as Diagnostic;
    const item = snapshot.tree.itemBefore(span.start);
    const owner = item && views.of(item, item.root);
    const name = owner ? displayName(owner) : '';
    const keyIn = (place: string): string => numbered(`${code} ${place} ${message}`);
    const linkedKey = keyIn(`${name}@${(owner && linkageOfGlobal(owner)) ?? ''}`);
    return { diagnostic, kind: `${code} ${message}`.replace(/%\w+/g, '%'), key: keyIn(name), linkedKey };
  });
}

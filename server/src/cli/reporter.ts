/** Diagnostics as the command line shows them: with an excerpt of the source, or as JSON. */
import { TextDocument } from 'vscode-languageserver-textdocument';
import { isError, type Diagnostic, type Severity, type Span } from '../base/diagnostic';
import { oneLine, withoutColours } from '../base/text';
import { capped } from '../driver/check/text-checks';
import type { Dump } from '../driver/dump/dump';
import { placeIn, type Place } from '../driver/dump/place';
import { ERRORS_REPORTED, failWith } from './output';

export interface JsonDiagnostic {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  readonly severity: Severity;
  readonly code: string;
  readonly message: string;
}

/** These are about the file as a whole. */
const WITHOUT_EXCERPT = new Set(['not-ir', 'contradicts-dump']);

export class Reporter {
  private constructor(
    private readonly file: string,
    private readonly placeOf: (offset: number) => Place,
  ) {}

  /** For any span in `text`, which is a part of the file that starts a line. */
  static forText(file: string, text: string, first = { start: 0, line: 1 }): Reporter {
    const document = TextDocument.create(file, 'slir', 0, text);
    return new Reporter(file, (offset) => {
      const { line, character } = document.positionAt(offset - first.start);
      return placeIn(text, offset - first.start, first.line + line, character + 1);
    });
  }

  /** For the spans of `notes` and of their related notes, in any snapshots. */
  static async of(file: string, dump: Dump, notes: readonly Pick<Diagnostic, 'span' | 'related'>[]): Promise<Reporter> {
    const spans = notes.flatMap(({ span, related = [] }) => [span, ...related.map((note) => note.span)]);
    const offsets = [...new Set(spans.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
    const places = new Map<number, Place>();
    for (const offset of offsets) places.set(offset, await dump.place(offset));
    return new Reporter(file, (offset) => places.get(offset) as Place);
  }

  place({ start }: Span): string {
    const { line, column } = this.placeOf(start);
    return `${this.file}:${line}:${column}`;
  }

  json(diagnostics: readonly Diagnostic[]): JsonDiagnostic[] {
    return this.accept(diagnostics).map(({ span, severity, code, message }) => {
      const { line, column } = this.placeOf(span.start);
      const { line: endLine, column: endColumn } = this.placeOf(span.end);
      return { file: this.file, line, column, endLine, endColumn, severity, code, message };
    });
  }

  print(diagnostics: readonly Diagnostic[], write: (text: string) => void): void {
    for (const { span, severity, code, message, related = [] } of this.accept(diagnostics)) {
      const notes = related.map((note) => `  ${this.place(note.span)}: note: ${note.message}`);
      const excerpt = WITHOUT_EXCERPT.has(code) ? [] : this.excerpt(span);
      write([`${this.place(span)}: ${severity} ${code}: ${message}`, ...excerpt, ...notes].join('\n'));
    }
  }

  excerpt({ start, end }: Span): string[] {
    const { line, column, before, after } = this.placeOf(start);
    const shown = (text: string): string => oneLine(withoutColours(text));
    const lead = (column > before.length + 1 ? '…' : '') + shown(before);
    const number = String(line).padStart(5);
    const carets = '^'.repeat(Math.max(1, shown(after.slice(0, end - start)).length));
    return [`${number} | ${lead}${shown(after)}`, `${' '.repeat(number.length)} | ${' '.repeat(lead.length)}${carets}`];
  }

  private accept(diagnostics: readonly Diagnostic[]): Diagnostic[] {
    if (diagnostics.some(isError)) failWith(ERRORS_REPORTED);
    return capped(diagnostics);
  }
}

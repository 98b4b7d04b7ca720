/** Diagnostics as the command line shows them: with an excerpt of the source, or as JSON. */
import { TextDocument } from 'vscode-languageserver-textdocument';
import { capped } from '../driver/check/text-checks';
import { isError, type Diagnostic, type Severity, type Span } from '../base/diagnostic';
import { oneLine, withoutColours } from '../base/text';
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

/** How much of a long line is shown on each side of a span's start. */
const BEFORE = 80;
const AFTER = 120;

export class Reporter {
  private readonly document: TextDocument;

  /** `text` may be a part of the file, starting on `firstLine`. */
  constructor(
    private readonly file: string,
    private readonly text: string,
    private readonly firstLine = 1,
  ) {
    this.document = TextDocument.create(file, 'slir', 0, text);
  }

  place({ start }: Span): string {
    return `${this.file}:${this.position(start).join(':')}`;
  }

  json(diagnostics: readonly Diagnostic[]): JsonDiagnostic[] {
    return this.accept(diagnostics).map(({ span, severity, code, message }) => {
      const [line, column] = this.position(span.start);
      const [endLine, endColumn] = this.position(span.end);
      return { file: this.file, line, column, endLine, endColumn, severity, code, message };
    });
  }

  print(diagnostics: readonly Diagnostic[], write: (text: string) => void): void {
    for (const { span, severity, code, message, related = [] } of this.accept(diagnostics)) {
      const notes = related.map((note) => `  ${this.place(note.span)}: note: ${note.message}`);
      const excerpt = code === 'not-ir' ? [] : this.excerpt(span);
      write([`${this.place(span)}: ${severity} ${code}: ${message}`, ...excerpt, ...notes].join('\n'));
    }
  }

  excerpt({ start, end }: Span): string[] {
    const { line, character } = this.document.positionAt(start);
    const shown = (from: number, to: number): string => oneLine(withoutColours(this.text.slice(from, to)));
    const lineEnd = start + this.text.slice(start, start + AFTER).search(/[\r\n]|$/);
    const lead = (character > BEFORE ? '…' : '') + shown(start - Math.min(character, BEFORE), start);
    const number = String(line + this.firstLine).padStart(5);
    const carets = '^'.repeat(Math.max(1, shown(start, Math.min(end, lineEnd)).length));
    return [
      `${number} | ${lead}${shown(start, lineEnd)}`,
      `${' '.repeat(number.length)} | ${' '.repeat(lead.length)}${carets}`,
    ];
  }

  private accept(diagnostics: readonly Diagnostic[]): Diagnostic[] {
    if (diagnostics.some(isError)) failWith(ERRORS_REPORTED);
    return capped(diagnostics);
  }

  private position(offset: number): [line: number, column: number] {
    const { line, character } = this.document.positionAt(offset);
    return [line + this.firstLine, character + 1];
  }
}

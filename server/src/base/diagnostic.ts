/** What every layer reports. Positions are UTF-16 offsets into the file. */

export interface Span {
  readonly start: number;
  readonly end: number;
}

export type Severity = 'error' | 'warning' | 'information' | 'hint';

export interface Note {
  readonly span: Span;
  readonly message: string;
}

/** How to fix a fault. The editor turns it into a quick fix. */
export type Remedy =
  | { readonly kind: 'replace'; readonly candidates: readonly string[] }
  | { readonly kind: 'raise-any-value-size'; readonly interfaceAt: number; readonly size: number }
  | { readonly kind: 'cover-target'; readonly target?: string; readonly profile?: string }
  | { readonly kind: 'add-entries' };

export interface Diagnostic extends Note {
  readonly severity: Severity;
  readonly code: string;
  readonly related?: readonly Note[];
  readonly remedy?: Remedy;
}

export const isError = (diagnostic: Diagnostic): boolean => diagnostic.severity === 'error';

export const shift = (span: Span, by: number): Span => ({ start: span.start + by, end: span.end + by });

export const touches = (span: Span, offset: number): boolean => span.start <= offset && offset <= span.end;

export const meets = (a: Span, b: Span): boolean => a.start <= b.end && b.start <= a.end;

export const encloses = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

export function shiftDiagnostic(diagnostic: Diagnostic, by: number): Diagnostic {
  const related = diagnostic.related?.map((note) => ({ ...note, span: shift(note.span, by) }));
  return { ...diagnostic, span: shift(diagnostic.span, by), related };
}

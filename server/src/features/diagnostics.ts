/** Diagnostics in the protocol's form. */
import { DiagnosticSeverity, type Diagnostic as ProtocolDiagnostic } from 'vscode-languageserver';
import type { Diagnostic, Severity } from '../syntax/diagnostic';
import type { Analysis } from './analysis';

const SEVERITIES: Readonly<Record<Severity, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

export const toProtocol = (
  analysis: Analysis,
  { span, severity, code, message, related }: Diagnostic,
): ProtocolDiagnostic => ({
  range: analysis.rangeOf(span),
  severity: SEVERITIES[severity],
  source: 'slir',
  code,
  message,
  relatedInformation: related
    ?.slice(0, 20)
    .map((note) => ({ location: analysis.locationOf(note.span), message: note.message })),
});

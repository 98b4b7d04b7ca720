/** Diagnostics in the protocol's form. */
import { DiagnosticSeverity, type Diagnostic as ProtocolDiagnostic } from 'vscode-languageserver';
import type { Diagnostic, Severity } from '../../base/diagnostic';
import type { DocumentModel } from '../model/document-model';

const SEVERITIES: Readonly<Record<Severity, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

export const toProtocol = (
  doc: DocumentModel,
  { span, severity, code, message, related }: Diagnostic,
): ProtocolDiagnostic => ({
  range: doc.rangeOf(span),
  severity: SEVERITIES[severity],
  source: 'slir',
  code,
  message,
  relatedInformation: related
    ?.slice(0, 20)
    .map((note) => ({ location: doc.locationOf(note.span), message: note.message })),
});

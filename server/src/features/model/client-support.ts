/** Features answer in the richest form that the protocol has. This makes each answer one that the client takes. */
import {
  MarkupContent,
  MarkupKind,
  type ClientCapabilities,
  type CodeAction,
  type CompletionItem,
  type CompletionList,
  type DocumentSymbol,
  type Hover,
  type SignatureHelp,
  type SymbolInformation,
} from 'vscode-languageserver';
import { plainText } from '../hover/plain-text';

/** `formats` are in the client's order of preference. One that names none gets Markdown. */
function inFormat<T>(content: T, formats: readonly MarkupKind[] | undefined): T | MarkupContent {
  if (formats?.[0] !== MarkupKind.PlainText || !MarkupContent.is(content)) return content;
  return { kind: MarkupKind.PlainText, value: plainText(content.value) };
}

export const hoverFor = ({ textDocument }: ClientCapabilities, hover: Hover | undefined): Hover | undefined =>
  hover && { ...hover, contents: inFormat(hover.contents, textDocument?.hover?.contentFormat) };

export function completionFor({ textDocument }: ClientCapabilities, list: CompletionList): CompletionList {
  const { snippetSupport, insertReplaceSupport, documentationFormat } = textDocument?.completion?.completionItem ?? {};
  const items = list.items
    .filter(({ insertTextFormat }) => snippetSupport || !insertTextFormat)
    .map((item) => ({
      ...item,
      documentation: inFormat(item.documentation, documentationFormat),
      textEdit: insertReplaceSupport ? item.textEdit : insertionOnly(item.textEdit),
    }));
  return { ...list, items };
}

const insertionOnly = (edit: CompletionItem['textEdit']): CompletionItem['textEdit'] =>
  edit && 'insert' in edit ? { range: edit.insert, newText: edit.newText } : edit;

export function signatureHelpFor(
  client: ClientCapabilities,
  help: SignatureHelp | undefined,
): SignatureHelp | undefined {
  if (!help) return undefined;
  const { documentationFormat, parameterInformation } = client.textDocument?.signatureHelp?.signatureInformation ?? {};
  const signatures = help.signatures.map(({ label: whole, documentation, parameters }) => ({
    label: whole,
    documentation: inFormat(documentation, documentationFormat),
    parameters: parameterInformation?.labelOffsetSupport
      ? parameters
      : parameters?.map(({ label }) => ({ label: typeof label === 'string' ? label : whole.slice(...label) })),
  }));
  return { ...help, signatures };
}

export function symbolsFor(
  { textDocument }: ClientCapabilities,
  uri: string,
  outline: DocumentSymbol[],
): DocumentSymbol[] | SymbolInformation[] {
  if (textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport) return outline;
  const flatten = (symbols: readonly DocumentSymbol[], containerName?: string): SymbolInformation[] =>
    symbols.flatMap(({ name, kind, range, children = [] }) => [
      { name, kind, location: { uri, range }, containerName },
      ...flatten(children, name),
    ]);
  return flatten(outline);
}

/** Kinds form a hierarchy: `refactor` also asks for `refactor.extract`, and the empty kind for all. */
export function actionsOfKinds(only: readonly string[] | undefined, actions: CodeAction[]): CodeAction[] {
  if (!only || only.includes('')) return actions;
  return actions.filter(({ kind }) => only.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)));
}

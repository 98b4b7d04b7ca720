/** Whole constructs to start from. With their placeholders as they are, each is valid IR. */
import { CompletionItemKind, InsertTextFormat, InsertTextMode, type CompletionItem } from 'vscode-languageserver';
import type { SyntaxView } from '../../ir/text/syntax-view';
import type { DocumentModel } from '../model/document-model';
import { indented, indentUnitOf, marginOf } from './indentation';

export interface Snippet {
  readonly label: string;
  readonly detail: string;
  readonly place: 'top' | 'code';
  readonly lines: readonly string[];
}

export const SNIPPETS: readonly Snippet[] = [
  {
    label: 'func',
    detail: 'A function',
    place: 'top',
    lines: [
      'func %${1:name} : Func(${2:UInt}, ${3:UInt})',
      '{',
      'block %entry(',
      '\t\tparam %${4:x} : ${3:UInt}):',
      '\t$0return_val(%${4:x})',
      '}',
    ],
  },
  {
    label: 'struct',
    detail: 'A struct and its key',
    place: 'top',
    lines: ['let %${2:field} : _ = key', 'struct %${1:Name} : Type', '{', '\tfield(%${2:field}, ${3:UInt})$0', '}'],
  },
  {
    label: 'interface',
    detail: 'An interface, with a type and its witness table',
    place: 'top',
    lines: [
      'let %${2:method} : _ = key',
      'let %${2:method}Requirement : _ = interface_req_entry(%${2:method}, Func(${3:UInt}, this_type(%${1:IName})))',
      '[AnyValueSize(${4:16} : Int)]',
      'let %${1:IName} : Type = interface(%${2:method}Requirement)',
      '',
      'struct %${5:Impl} : Type;',
      'witness_table %${5:Impl}_${1:IName} : witness_table_t(%${1:IName})(%${5:Impl})',
      '{',
      '\twitness_table_entry(%${2:method}, %${5:Impl}_${2:method})',
      '}',
      'func %${5:Impl}_${2:method} : Func(${3:UInt}, %${5:Impl})',
      '{',
      'block %entry(',
      '\t\tparam %this : %${5:Impl}):',
      '\t$0let %result : ${3:UInt} = defaultConstruct',
      '\treturn_val(%result)',
      '}',
    ],
  },
  {
    label: 'targetSwitch',
    detail: 'A target switch with a default',
    place: 'code',
    lines: [
      'targetSwitch(%${1:end}, ${2:spirv}, %${3:special}, default, %${4:general})',
      'block %${3:special}:',
      '\t$0unconditionalBranch(%${1:end})',
      'block %${4:general}:',
      '\tunconditionalBranch(%${1:end})',
      'block %${1:end}:',
    ],
  },
];

/** Those that fit in `container`, or at the top. In a file with no indentation yet, the editor's own is used. */
export function snippetItems(doc: DocumentModel, container: SyntaxView | undefined): CompletionItem[] {
  const unit = indentUnitOf(doc.source.text);
  // Blocks line up with their function, and not with the line that the snippet starts on.
  const margin = container ? marginOf(doc, container.origin.start) : '';
  return SNIPPETS.filter(({ place }) => place === (container ? 'code' : 'top')).map(({ label, detail, lines }) => ({
    label,
    detail,
    kind: CompletionItemKind.Snippet,
    insertText: indented(lines.join('\n'), unit ?? '\t', margin),
    insertTextFormat: InsertTextFormat.Snippet,
    insertTextMode: unit ? InsertTextMode.asIs : InsertTextMode.adjustIndentation,
  }));
}

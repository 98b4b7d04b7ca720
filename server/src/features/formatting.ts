/** Format Document. The editor itself trims a whole-text edit down to what changed. */
import type { TextEdit } from 'vscode-languageserver';
import { format } from '../syntax/formatter';
import { whyNotIr } from '../syntax/stream-text';
import type { Analysis } from './analysis';

export function formatting(analysis: Analysis): TextEdit[] {
  const { text } = analysis.source;
  const newText = whyNotIr(text) ? text : format(analysis.source);
  return newText === text ? [] : [{ range: analysis.rangeOf({ start: 0, end: text.length }), newText }];
}

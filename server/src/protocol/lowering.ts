/** Previews of the lowered IR. */
import type { Location, Range } from 'vscode-languageserver';
import { request, type AtPosition, type InDocument } from './messages';
import type { TargetPick } from './targets';
import type { Step } from './views';

export interface PreviewOptions {
  /** Becomes the file's target. */
  readonly pick?: TargetPick;
  readonly snapshot?: number;
}

export interface LoweredRanges extends InDocument {
  readonly ranges: Range[];
}

export const PreviewRequest = request<AtPosition & PreviewOptions, string>('slir/preview');

export const LoweredRangesRequest = request<InDocument & { readonly range: Range }, LoweredRanges[]>(
  'slir/loweredRanges',
);

export const LoweringStepsRequest = request<AtPosition, Step[]>('slir/loweringSteps');

/** What a line of a preview came from. Unlike `textDocument/declaration`, it fails with the reason if there is none. */
export const OriginRequest = request<AtPosition, Location>('slir/origin');

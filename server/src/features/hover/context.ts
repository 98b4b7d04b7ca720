import type { Analysis } from '../analysis';
import type { Measure } from '../measure';
import type { SnapshotModel } from '../snapshot-model';
import type { picture } from './picture';

/** What the parts of a hover share. */
export interface HoverContext {
  readonly analysis: Analysis;
  readonly model: SnapshotModel;
  readonly measure: Measure;
  /** Draws nothing for a client that shows no images. */
  readonly draw: typeof picture;
}

import type { DocumentModel } from '../model/document-model';
import type { Measure } from '../model/measure';
import type { SnapshotModel } from '../model/snapshot-model';
import type { picture } from './picture';

/** What the parts of a hover share. */
export interface HoverContext {
  readonly doc: DocumentModel;
  readonly model: SnapshotModel;
  readonly measure: Measure;
  /** Draws nothing for a client that shows no images. */
  readonly draw: typeof picture;
}

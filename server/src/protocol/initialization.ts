/** What a client may tell the server as it starts it. */
import type { SavedPick } from './targets';

export interface InitializationOptions {
  /** The client shows images in hovers. */
  readonly pictures?: boolean;
  readonly settings?: unknown;
  /** The commands that the client carries out itself. The server offers the rest. */
  readonly commands?: readonly string[];
  /** The last `slir/picksChanged` of an earlier session. */
  readonly picks?: readonly SavedPick[];
  /** The client wants the notifications whose names start with `slir/`. */
  readonly notifications?: boolean;
  /** The client answers `slir/fileInfo` and `slir/readFile`. */
  readonly readsFiles?: boolean;
}

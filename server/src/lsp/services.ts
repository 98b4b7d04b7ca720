/** What each feature of the server is given. */
import type { Changes } from './changes';
import type { Checker } from './checker';
import type { Commands } from './commands';
import type { Previews } from './previews';
import type { Sources } from './sources';
import type { Views } from './views';
import type { Workspace } from './workspace';

export interface Services {
  readonly workspace: Workspace;
  readonly sources: Sources;
  readonly views: Views;
  readonly previews: Previews;
  readonly checker: Checker;
  readonly changes: Changes;
  readonly commands: Commands;
}

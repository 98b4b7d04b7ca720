/** What each feature of the client is given. */
import type { PassesView } from './passes-view';
import type { Server } from './server';
import type { StepsView } from './steps-view';

export interface Parts {
  readonly server: Server;
  readonly passes: PassesView;
  readonly steps: StepsView;
}

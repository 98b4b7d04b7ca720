export type { RunTarget } from './run';

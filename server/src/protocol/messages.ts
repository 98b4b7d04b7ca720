/**
 * What the server offers beyond standard LSP is declared in this folder, one feature to a file. The client imports
 * nothing else of the server's, so these files hold only names and shapes.
 */
import type { Position } from 'vscode-languageserver';

export interface Request<Params, Result> {
  readonly method: string;
  /** Never set. It carries the types. */
  readonly types?: { readonly params: Params; readonly result: Result };
}

export interface Notification<Params> {
  readonly method: string;
  /** Never set. It carries the type. */
  readonly types?: { readonly params: Params };
}

export const request = <Params, Result>(method: string): Request<Params, Result> => ({ method });

export const notification = <Params>(method: string): Notification<Params> => ({ method });

export interface InDocument {
  readonly uri: string;
}

export interface AtPosition extends InDocument {
  readonly position: Position;
}

/** The `data` of the error for a request that cannot be met. */
export interface RefusalData {
  readonly isOverLimit: boolean;
}

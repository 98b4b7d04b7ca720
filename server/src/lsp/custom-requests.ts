/** The requests of `protocol.ts`, with their types, their cancellation and their refusals. */
import { LSPErrorCodes, ResponseError, type CancellationToken, type Connection } from 'vscode-languageserver';
import { Refusal } from '../base/refusal';
import type { ParamsOf, Requests, ResultOf } from '../protocol';
import { Cancelled } from './worker-queue';

export function answer<Method extends keyof Requests>(
  connection: Connection,
  method: Method,
  handler: (params: ParamsOf<Method>, signal: AbortSignal) => ResultOf<Method> | Promise<ResultOf<Method>>,
): void {
  connection.onRequest(method, async (params: ParamsOf<Method>, token: CancellationToken): Promise<unknown> => {
    const abort = new AbortController();
    const subscription = token.onCancellationRequested(() => abort.abort(new Cancelled()));
    try {
      return await handler(params, abort.signal);
    } catch (error) {
      if (error instanceof Cancelled) return new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
      if (error instanceof Refusal) return new ResponseError(LSPErrorCodes.RequestFailed, error.message);
      throw error;
    } finally {
      subscription.dispose();
    }
  });
}

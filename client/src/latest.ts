import { CancellationTokenSource, type CancellationToken } from 'vscode';

/** Work of which only the latest run matters: beginning one cancels the one before. */
export class Latest {
  private source: CancellationTokenSource | undefined;

  begin(): CancellationToken {
    this.cancel();
    this.source = new CancellationTokenSource();
    return this.source.token;
  }

  cancel(): void {
    this.source?.cancel();
  }
}

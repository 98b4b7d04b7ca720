/** The notification of work that takes a while. */
import { ProgressLocation, window, type CancellationTokenSource, type Progress } from 'vscode';
import type { WorkDoneProgressReport } from 'vscode-languageclient';

/** Quicker work shows none: it would flicker, and VS Code drops the notifications that follow a burst of them. */
const SHOW_AFTER_MS = 400;

export class ProgressNotification {
  private readonly timer = setTimeout(() => this.show(), SHOW_AFTER_MS);
  private bar: Progress<{ increment: number; message?: string }> | undefined;
  private latest: Pick<WorkDoneProgressReport, 'percentage' | 'message'> = {};
  private drawn = 0;
  private close: (() => void) | undefined;

  constructor(
    private readonly title: string,
    private readonly cancellation: CancellationTokenSource,
  ) {}

  report(percentage: number | undefined, message: string | undefined): void {
    this.latest = { percentage, message };
    this.draw();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.close?.();
  }

  private show(): void {
    const closed = new Promise<void>((resolve) => (this.close = resolve));
    const options = { location: ProgressLocation.Notification, title: this.title, cancellable: true };
    void window.withProgress(options, (bar, token) => {
      token.onCancellationRequested(() => this.cancellation.cancel());
      this.bar = bar;
      this.draw();
      return closed;
    });
  }

  private draw(): void {
    const { percentage, message } = this.latest;
    if (!this.bar || percentage === undefined) return;
    this.bar.report({ increment: percentage - this.drawn, message });
    this.drawn = percentage;
  }
}

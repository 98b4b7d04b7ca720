/** One line on a terminal that says how far a long job has come. A pipe or a file gets nothing. */
import { oneLine } from '../base/text';

const FIRST_AFTER_MS = 500;
const EVERY_MS = 100;

let isShown = false;

/** Must come before anything else is printed. */
export function clearProgress(): void {
  if (isShown) process.stderr.write('\r\x1b[K');
  isShown = false;
}

/** `job` reports the fraction that it has done, or in words how much. */
export async function withProgress<T>(
  title: string,
  job: (report: (done: number | string) => void) => Promise<T>,
): Promise<T> {
  let due = performance.now() + FIRST_AFTER_MS;
  function report(done: number | string): void {
    if (!process.stderr.isTTY || performance.now() < due) return;
    due = performance.now() + EVERY_MS;
    const amount = typeof done === 'string' ? done : `${Math.min(100, Math.floor(100 * done))}%`;
    const width = (process.stderr.columns || 80) - 1;
    process.stderr.write(`\r\x1b[K${oneLine(`${title}: ${amount}`).slice(-width)}`);
    isShown = true;
  }
  try {
    return await job(report);
  } finally {
    clearProgress();
  }
}

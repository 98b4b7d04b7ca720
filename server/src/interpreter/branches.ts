/** A branch on an uncertain value could go either way on real hardware, so each way gets a run of its own. */
import type { Cause } from './datum';

interface Decision {
  /** 0 is the way that the computed value takes. */
  readonly way: number;
  readonly ways: number;
}

export class Branches {
  /** Why the first branch or index was uncertain. */
  cause: Cause | undefined;
  /** Whether the run acted on an uncertain value that has too many possibilities to follow. */
  isLost = false;
  private readonly decisions: Decision[] = [];

  /** `plan` has the ways to take at the first uncertain branches. */
  constructor(private readonly plan: readonly number[] = []) {}

  choose(ways: number, cause: Cause): number {
    this.cause ??= cause;
    const way = this.plan[this.decisions.length] ?? 0;
    this.decisions.push({ way, ways });
    return way;
  }

  loseTrack(cause: Cause): void {
    this.cause ??= cause;
    this.isLost = true;
  }

  /** The branches of the next run, depth first. Undefined once every way has been taken. */
  next(): Branches | undefined {
    const open = this.decisions.findLastIndex(({ way, ways }) => way + 1 < ways);
    if (open < 0) return undefined;
    return new Branches(this.decisions.slice(0, open + 1).map(({ way }, at) => (at === open ? way + 1 : way)));
  }
}

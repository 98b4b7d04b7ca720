/** What an interface value, or a witness table, may be at run time. Equal sets are `===`. */
import { memo } from '../../base/collections';
import type { Inst } from '../../ir/inst';

export interface Contents {
  readonly tables: readonly Inst[];
  /** It may be an empty `Optional`. */
  readonly mayBeNone: boolean;
  /** The shader may have made it, and not only loaded it. */
  readonly isMade: boolean;
  /** Why there may be other tables too. It is a clause, to follow "unknown:". */
  readonly doubt: string | undefined;
}

export interface Possibilities extends Contents {
  readonly id: number;
}

export class PossibilitySets {
  private readonly interned = new Map<string, Possibilities>();
  private readonly unions = new Map<Possibilities, Map<Possibilities, Possibilities>>();
  readonly empty = this.of({});
  readonly made = this.of({ isMade: true });

  of({ tables = [], mayBeNone = false, isMade = false, doubt }: Partial<Contents>): Possibilities {
    const sorted = [...new Set(tables)].sort((a, b) => a.id - b.id);
    const key = `${sorted.map(({ id }) => id).join()} ${mayBeNone} ${isMade} ${doubt}`;
    return memo(this.interned, key, () => ({ id: this.interned.size, tables: sorted, mayBeNone, isMade, doubt }));
  }

  doubting(doubt: string | undefined): Possibilities {
    return doubt === undefined ? this.empty : this.of({ doubt });
  }

  union(a: Possibilities, b: Possibilities): Possibilities {
    if (a === b || b === this.empty) return a;
    if (a === this.empty) return b;
    const withA = memo(this.unions, a, () => new Map<Possibilities, Possibilities>());
    return memo(withA, b, () =>
      this.of({
        tables: [...a.tables, ...b.tables],
        mayBeNone: a.mayBeNone || b.mayBeNone,
        isMade: a.isMade || b.isMade,
        doubt: a.doubt ?? b.doubt,
      }),
    );
  }
}

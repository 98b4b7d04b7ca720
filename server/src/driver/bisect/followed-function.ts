/** The function that `--function` names, from one snapshot to the next. */
import type { Module } from '../../ir/module';
import { match, Op, opSet } from '../../ir/opcodes';
import { fieldsOf } from '../../ir/types';
import { innermostResult, type Value } from '../../ir/value';
import type { Dump } from '../dump/dump';
import type { SnapshotSummary } from '../dump/outline';
import type { Excerpt } from '../excerpt';
import { candidatesFor } from '../run/call';

export interface FollowRequest {
  readonly before: Excerpt;
  /** The function's `%name` in `before`. */
  readonly name: string;
  readonly after: Excerpt;
}

/** The function's `%name` in `after`. `isUnreadable` if that snapshot cannot show whether it is gone. */
export interface Followed {
  readonly name: string | undefined;
  readonly isUnreadable?: boolean;
}

/** No name will do: a `%name` may pass to an overload, and specializations may share a linkage name. */
export class FollowedFunction {
  private readonly names = new Map<number, string | undefined>();
  private last: { readonly index: number; readonly name: string | undefined };

  constructor(
    private readonly dump: Dump,
    private readonly follow: (request: FollowRequest) => Followed | Promise<Followed>,
    /** From the first that has the function, under `name`. */
    private readonly snapshots: readonly SnapshotSummary[],
    name: string | undefined,
  ) {
    this.last = { index: snapshots[0]?.index ?? 0, name };
    this.names.set(this.last.index, name);
  }

  /** Undefined in a snapshot that lacks it. */
  async nameIn(wanted: number): Promise<string | undefined> {
    let name: string | undefined;
    for (const { index, changed } of this.snapshots) {
      if (index > wanted) break;
      if (!this.names.has(index)) this.names.set(index, changed ? await this.advanceTo(index) : name);
      name = this.names.get(index);
    }
    return name;
  }

  private async advanceTo(index: number): Promise<string | undefined> {
    const { dump, last } = this;
    if (last.name === undefined) return undefined;
    const request = { before: await dump.excerpt(last.index), name: last.name, after: await dump.excerpt(index) };
    const { name, isUnreadable } = await this.follow(request);
    if (!isUnreadable) this.last = { index, name };
    return name;
  }
}

const INTERFACE_TYPES = opSet(Op.interface, Op.TaggedUnionType, Op.SetTagType, Op.AnyValueType);

/** Passes are free to number tags and lay payloads out anew, so such a function's words may change. */
export function takesInterfaceValues(module: Module, name: string | undefined): boolean {
  const [func] = name === undefined ? [] : candidatesFor(module, name);
  const types = new Set<Value>(func?.type ? [func.type] : []);
  for (const type of types) {
    const declaration = innermostResult(type);
    if (INTERFACE_TYPES.has(declaration.op)) return true;
    const parts = type.form === 'inline' || type.op === Op.specialize ? type.operands : [];
    const fieldTypes = fieldsOf<Value>(declaration).flatMap((field) => match(field, Op.field)?.type ?? []);
    for (const part of [...parts, ...fieldTypes]) types.add(part);
  }
  return false;
}

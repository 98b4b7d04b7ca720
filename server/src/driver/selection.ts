/** Picks the snapshot that a job works on, and settles its target. */
import { Refusal } from '../base/refusal';
import type { DispatchStyle } from '../passes/support/context';
import { pickSnapshot } from '../syntax/snapshot-index';
import type { ChosenTarget, TargetChoice } from '../target/target';
import type { Dump } from './dump/dump';
import { chooseFor, type Outline } from './dump/outline';
import type { Excerpt } from './excerpt';
import type { Configuration } from './lowering';
import { withIdRecord } from './recorded-ids';

/** All that a job on one snapshot needs. It is plain data, and can be sent to a worker. */
export interface Work {
  readonly snapshot: Excerpt;
  readonly configuration: Configuration;
}

export interface Selection extends Work {
  /** How the target and the release were chosen, and whether the dump contradicts them. */
  readonly chosen: ChosenTarget;
}

export interface SelectOptions {
  /** By number, label or pass name. The default is the first linked one. */
  readonly snapshot?: string | number;
  /** It overrules the file's directive, and what the dump shows. */
  readonly choice?: TargetChoice;
  readonly dispatch?: DispatchStyle;
}

export async function select(dump: Dump, options: SelectOptions = {}): Promise<Selection> {
  if (dump.whyNotIr) throw new Refusal(dump.whyNotIr);
  const { index } = pickSnapshot(dump.snapshots, options.snapshot?.toString());
  const chosen = chooseStrictly(dump, options.choice ?? {}, index);
  return {
    snapshot: await withIdRecord(dump, await dump.excerpt(index)),
    configuration: { target: chosen.target, dispatch: options.dispatch ?? 'switch' },
    chosen,
  };
}

/** An unknown name in `given` is refused. One in the file's directive is left for a diagnostic to report. */
export function chooseStrictly(dump: Outline, given: TargetChoice, index?: number): ChosenTarget {
  const chosen = chooseFor(dump, given, index);
  const words = Object.values<TargetChoice[keyof TargetChoice]>({ ...given })
    .flat()
    .flatMap((word) => (typeof word === 'string' ? word.split('+') : []));
  const wrong = chosen.unknown.find(({ value }) => words.includes(value));
  if (wrong) throw new Refusal(wrong.message);
  return chosen;
}

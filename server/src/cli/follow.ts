/** `slir snapshots --function`: the passes in which one function or type appears, changes or vanishes. */
import { Refusal } from '../base/refusal';
import { milestonesOf, versionsNamed } from '../driver/diff/follow';
import { traceLineage } from '../driver/diff/lineage';
import type { Dump, SnapshotSummary } from '../driver/dump/dump';
import { hasUnseenChanges } from '../driver/dump/picked-passes';
import { say, sayJson, table, warn } from './output';
import { withProgress } from './progress';

interface Flags {
  readonly derived?: boolean;
  readonly json?: boolean;
}

export async function listMilestones(dump: Dump, name: string, flags: Flags): Promise<void> {
  const lineage = await withProgress(`Following ${name}`, (onProgress) =>
    traceLineage(dump, { onlyFor: name, onProgress }),
  );
  const all = milestonesOf(versionsNamed(lineage, { name }));
  if (all.length === 0) throw new Refusal(`No snapshot has a function or type '${name}'.`);
  const milestones = all.filter(({ isDerived }) => flags.derived || !isDerived);

  const listed = milestones.map(
    ({ index, label = null, event, added, removed, selector, note, isDerived, isInDoubt }) => {
      const { line, program, unclosed } = dump.snapshots[index - 1] as SnapshotSummary;
      const subject = { function: selector.name, name: selector.exact?.after ?? selector.exact?.before };
      return {
        index,
        label,
        line,
        changed: true,
        event,
        added,
        removed,
        program,
        ...subject,
        derived: isDerived,
        note,
        isCutOff: unclosed || undefined,
        isInDoubt: (isInDoubt && !unclosed) || undefined,
      };
    },
  );
  if (milestones.some(({ index }) => hasUnseenChanges(dump, index)))
    warn('slir: the dump lacks some snapshots, so a change may be that of an earlier one');
  const doubted = listed.find(({ isInDoubt }) => isInDoubt);
  if (doubted) warn(`slir: a syntax error in snapshot ${doubted.index}, or in the one before, may hide code`);
  if (flags.json) return sayJson(listed);

  const isAmbiguous = flags.derived || listed.filter(({ event }) => event === 'appears').length > 1;
  const rows = listed.map(({ index, line, event, added, removed, label, note, isCutOff, ...subject }) => {
    const what = note ? `${subject.function} (${note})` : subject.function;
    const outcome = isCutOff ? ['cut off', ''] : [event, `+${added} -${removed}`];
    return [String(index), String(line), ...outcome, label ?? '', isAmbiguous ? what : ''];
  });
  say(table([['#', 'line', 'event', 'lines', 'label', isAmbiguous ? 'function' : ''], ...rows], [0, 1]).join('\n'));
  if (milestones.length < all.length)
    warn('slir: it is specialized, differentiated or inlined, which --derived follows');
}

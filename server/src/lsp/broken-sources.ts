/** A view prints only what the parser could read, so its text need not show that its snapshot has a syntax error. */
import { memo } from '../base/collections';
import type { Dump } from '../driver/dump/dump';
import type { Services } from './services';
import { isLowered, type View } from './view-uri';

/** By snapshot number. A graph asks at each move of the cursor. */
const known = new WeakMap<Dump, Map<number, boolean>>();

type Needs = Pick<Services, 'workspace' | 'sources'>;

export const isLoweredFromBrokenText = async (needs: Needs, view: View | undefined): Promise<boolean> =>
  view !== undefined && isLowered(view) && isFromBrokenText(needs, view);

export async function isFromBrokenText({ workspace, sources }: Needs, view: View): Promise<boolean> {
  const dump = await sources.dump(view.source);
  const index = sources.indexShownBy(view);
  if (index === undefined) return false;
  const answers = memo(known, dump, () => new Map<number, boolean>());
  const isBroken = answers.get(index) ?? (await workspace.foreground.run('hasSyntaxErrors', await dump.excerpt(index)));
  answers.set(index, isBroken);
  return isBroken;
}

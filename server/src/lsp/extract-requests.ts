/** "Copy Function with Its Dependencies". */
import { Refusal } from '../base/refusal';
import { functionAt } from '../features/function-at';
import { displayName } from '../ir/describe';
import { ExtractRequest, type ExtractResult } from '../protocol/extract';
import type { AtPosition } from '../protocol/messages';
import type { Services } from './services';
import type { Call } from './workspace';

export function provideExtract({ workspace, sources, views, commands }: Services): void {
  async function extract({ uri, position }: AtPosition, { signal }: Call): Promise<ExtractResult> {
    const document = workspace.opened(uri);
    const name = functionAt(document.doc, position)?.name;
    if (name === undefined) throw new Refusal('Put the cursor in a function, or on its name.');
    const { index } = document.snapshotAt(position);
    const chosen = sources.target(uri, index);
    const snapshot = await sources.excerpt(document, index);
    return workspace.foreground.run('extract', { snapshot, chosen, function: name }, signal);
  }

  workspace.answer(ExtractRequest, extract);

  // LSP has no clipboard, so other editors get the text as a document.
  commands.add({
    id: 'slir.copyFunction',
    offer({ doc }, position) {
      const func = functionAt(doc, position);
      return func && `Show ${displayName(func)} with its dependencies`;
    },
    async execute(place, call) {
      const result = await extract(place, call);
      await views.showText('extract.slir', result.text);
      return result;
    },
  });
}

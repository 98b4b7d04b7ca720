/** "Copy Function with Its Dependencies". */
import { Refusal } from '../base/refusal';
import { functionAt } from '../features/function-at';
import { displayName } from '../ir/describe';
import { ExtractRequest, type ExtractResult } from '../protocol/extract';
import type { AtPosition } from '../protocol/messages';
import { isLoweredFromBrokenText } from './broken-sources';
import { placeInSnapshot } from './displayed-snapshot';
import { pageDocuments } from './page-documents';
import type { Services } from './services';
import { isLowered } from './view-uri';
import type { Call } from './workspace';

const NO_FUNCTION = 'Put the cursor in a function, or on its name.';
const MAY_LACK_CODE = 'This was lowered from a snapshot with a syntax error, so it may lack code. Mend that first.';

export function provideExtract(services: Services): void {
  const { workspace, sources, views, commands } = services;
  const documentOf = pageDocuments(services);

  async function extract(asked: AtPosition, call: Call): Promise<ExtractResult> {
    const { doc, view } = workspace.opened(asked.uri);
    const origin = functionAt(doc, asked.position)?.origin;
    if (!origin) throw new Refusal(NO_FUNCTION);
    if (await isLoweredFromBrokenText(services, view)) throw new Refusal(MAY_LACK_CODE);
    const { uri, position } = await placeInSnapshot(services, { ...asked, position: doc.rangeOf(origin).start }, call);
    const document = await documentOf(uri);
    const name = functionAt(document.doc, uri === asked.uri ? asked.position : position)?.name;
    if (name === undefined) throw new Refusal(NO_FUNCTION);
    const { index } = document.snapshotAt(position);
    const chosen = sources.target(uri, index);
    const snapshot = await sources.excerpt(document, index);
    const request = { snapshot, chosen, function: name, isLowered: isLowered(document.view) };
    return workspace.foreground.run('extract', request, call.signal);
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

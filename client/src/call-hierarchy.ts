/** The call hierarchy. The language client's own provider ends with the server, and an open tree then shows no calls. */
import { languages } from 'vscode';
import {
  CallHierarchyIncomingCallsRequest,
  CallHierarchyOutgoingCallsRequest,
  CallHierarchyPrepareRequest,
} from 'vscode-languageclient';
import type { Parts } from './parts';
import { LANGUAGE } from './server';

export function registerCallHierarchy({ server }: Parts): void {
  const { client } = server;
  const { code2ProtocolConverter: toServer, protocol2CodeConverter: toEditor } = client;
  client.registerFeature({
    preInitialize: (capabilities) => delete capabilities.callHierarchyProvider,
    fillClientCapabilities() {},
    initialize() {},
    getState: () => ({ kind: 'static' }),
    clear() {},
  });
  server.own(
    languages.registerCallHierarchyProvider(LANGUAGE, {
      async prepareCallHierarchy(document, position, token) {
        const params = toServer.asTextDocumentPositionParams(document, position);
        return toEditor.asCallHierarchyItems(await client.sendRequest(CallHierarchyPrepareRequest.type, params, token));
      },
      async provideCallHierarchyIncomingCalls(item, token) {
        const params = { item: toServer.asCallHierarchyItem(item) };
        const calls = await client.sendRequest(CallHierarchyIncomingCallsRequest.type, params, token);
        return toEditor.asCallHierarchyIncomingCalls(calls);
      },
      async provideCallHierarchyOutgoingCalls(item, token) {
        const params = { item: toServer.asCallHierarchyItem(item) };
        const calls = await client.sendRequest(CallHierarchyOutgoingCallsRequest.type, params, token);
        return toEditor.asCallHierarchyOutgoingCalls(calls);
      },
    }),
  );
}

import type * as lsp from "vscode-languageclient/node";
import type { DiagnosticsParams } from "../wire";
import { Diagnostics } from "./diagnostics";
import { files } from "./files";
import { symbols } from "./symbols";

/** Offers the server the editor's files, diagnostics and symbols, for as long as one connection lasts. */
export function editorFeatures(client: lsp.BaseLanguageClient): lsp.StaticFeature {
  const diagnostics = new Diagnostics();
  client.onRequest("reasonix/files", files);
  client.onRequest("reasonix/diagnostics", (params?: DiagnosticsParams) => diagnostics.list(params ?? {}, client.diagnostics));
  client.onRequest("reasonix/symbols", symbols);
  return {
    fillClientCapabilities: (capabilities) => {
      capabilities.experimental = { reasonix: true, reasonixFeatures: ["files", "diagnostics", "symbols"] };
    },
    initialize: () => undefined,
    getState: () => ({ kind: "static" }),
    clear: () => diagnostics.dispose(),
  };
}

// The button that goes with each cause of a failure. The webviews share this file.

const fixes = {
  connect: { label: "Connect a Model", command: "reasonix-ls.connectModel" },
  firstKey: { label: "Connect a Model", command: "reasonix-ls.enterKey" },
  key: { label: "Set API Key", command: "reasonix-ls.enterKey" },
  config: { label: "Open config.toml", command: "reasonix-ls.openConfig" },
  model: { label: "Choose Model", command: "reasonix-ls.pickModel" },
  plugins: { label: "Show Plugins", command: "reasonix-ls.pluginsView.focus" },
  restart: { label: "Restart Server", command: "reasonix-ls.restartServer" },
  trust: { label: "Manage Trust", command: "workbench.trust.manage" },
};

/** The fix for each of the server's causes that has one. */
const causes = new Map<string | undefined, keyof typeof fixes>([
  ["noKey", "firstKey"], ["keyRefused", "key"], ["forbidden", "key"],
  ["unknownModel", "connect"], ["wrongAddress", "connect"], ["noServer", "connect"],
  ["config", "config"], ["budget", "config"],
  ["billing", "model"], ["tooLong", "model"],
  ["blocked", "plugins"],
]);

export function fixOfCause(cause: string | undefined): string | undefined {
  return causes.get(cause);
}

/** Ghost text has a model and an endpoint of its own, which only the config sets. */
export function fixOfCompletion(cause: string | undefined): string {
  const fix = fixOfCause(cause);
  if (fix === "key" || fix === "firstKey") return "key";
  return fix === "plugins" ? fix : "config";
}

/** `provider` is the one whose call failed. */
export interface Problem { text: string; fix?: string; provider?: string }

export function fixFor(id: string | undefined): { label: string; command: string } | undefined {
  return Object.entries(fixes).find(([other]) => other === id)?.[1];
}

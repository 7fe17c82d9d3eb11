// The button that goes with each cause of a failure. The webviews share this file.

const fixes = {
  key: { label: "Set API Key", command: "reasonix-ls.enterKey" },
  config: { label: "Open config.toml", command: "reasonix-ls.openConfig" },
  model: { label: "Choose Model", command: "reasonix-ls.pickModel" },
  plugins: { label: "Show Plugins", command: "reasonix-ls.pluginsView.focus" },
  restart: { label: "Restart Server", command: "reasonix-ls.restartServer" },
  trust: { label: "Manage Trust", command: "workbench.trust.manage" },
};

/** The fix for each of the server's causes that has one. */
const causes = new Map<string | undefined, keyof typeof fixes>([
  ["noKey", "key"], ["keyRefused", "key"], ["forbidden", "key"],
  ["config", "config"], ["wrongAddress", "config"], ["noServer", "config"], ["budget", "config"],
  ["unknownModel", "model"], ["billing", "model"], ["tooLong", "model"],
  ["blocked", "plugins"],
]);

export function fixOfCause(cause: string | undefined): string | undefined {
  return causes.get(cause);
}

export interface Problem { text: string; fix?: string }

export function fixFor(id: string | undefined): { label: string; command: string } | undefined {
  return Object.entries(fixes).find(([other]) => other === id)?.[1];
}

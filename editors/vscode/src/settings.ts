import * as vscode from "vscode";

/**
 * The settings that are the server's business, nested as in config.toml. Defaults
 * are left out: it warns of any value that would not make it do less.
 */
export function serverSettings(): object {
  const settings = vscode.workspace.getConfiguration("reasonix-ls");
  const chosen = (key: string): unknown => {
    const value = settings.get(key);
    return JSON.stringify(value) === JSON.stringify(settings.inspect(key)?.defaultValue) ? undefined : value;
  };
  return {
    completion: { trigger: chosen("completion.trigger"), debounce_ms: chosen("completion.debounce_ms") },
    next_edit: { trigger: chosen("next_edit.trigger"), repeat: chosen("next_edit.repeat") },
    plugins: { require: chosen("plugins.require") },
    privacy: { exclude: chosen("privacy.exclude") },
  };
}

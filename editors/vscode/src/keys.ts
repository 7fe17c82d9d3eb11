import * as vscode from "vscode";
import type { Status } from "./protocol";
import type { Run } from "./server";
import { withoutIcons, withoutLinks } from "./text";

const prefix = "reasonix-ls.key.";

/** Keeps each provider's key in secret storage, and hands it to the server under that name. */
export class Keys {
  /** What the running process holds, by provider. */
  private readonly given = new Map<string, string>();

  constructor(private readonly secrets: vscode.SecretStorage) {}

  /** Gives a new process its keys. */
  prepare(run: Run, status: Status): Promise<void> {
    this.given.clear();
    return this.sync(run, status);
  }

  /** Serves the providers that have been added to the config since. */
  async sync(run: Run, status: Status): Promise<void> {
    await Promise.all(providersOf(status).filter((name) => !this.given.has(name)).map((name) => this.give(run, name)));
  }

  /** Follows a change to secret storage, which may come from another window. */
  async changed(run: Run, secret: string): Promise<void> {
    const provider = secret.slice(prefix.length);
    if (this.given.has(provider)) await this.give(run, provider);
  }

  async enter(run: Run): Promise<void> {
    const provider = await pick(providersOf(await run("status", {})), "Which provider is the key for?");
    if (!provider) return;
    const key = await vscode.window.showInputBox({
      title: `API key for ${provider}`,
      prompt: "It is kept in VS Code's secret storage, and sent only to this provider.",
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) => (/^[!-~]*$/.test(text.trim()) ? undefined : "A key has no spaces, and only ASCII characters."),
    });
    if (!key?.trim()) return;
    await this.secrets.store(prefix + provider, key.trim());
    await this.give(run, provider);
    void vscode.window.showInformationMessage(withoutLinks(`The key for ${provider} is saved.`));
  }

  async forget(run: Run): Promise<void> {
    const stored = [...this.given].filter(([, key]) => key).map(([name]) => name);
    if (stored.length === 0) throw new Error("No key is saved in VS Code.");
    const provider = await pick(stored, "Forget the key of which provider?");
    if (!provider) return;
    await this.secrets.delete(prefix + provider);
    await this.give(run, provider);
    void vscode.window.showInformationMessage(withoutLinks(`The key for ${provider} is forgotten.`));
  }

  private async give(run: Run, provider: string): Promise<void> {
    const key = (await this.secrets.get(prefix + provider)) ?? "";
    const before = this.given.get(provider) ?? "";
    this.given.set(provider, key);
    if (key !== before) await run("setKey", { provider, key });
    if (key) void vscode.commands.executeCommand("setContext", "reasonix-ls.hasKey", true);
  }
}

function providersOf(status: Status): string[] {
  const names = status.models.map(({ ref }) => ref.replace(/\/.*/s, ""));
  return [...new Set(names)].filter((name) => name !== "plugin");
}

async function pick(names: string[], placeHolder: string): Promise<string | undefined> {
  const items = names.map((name) => ({ label: withoutIcons(name), name }));
  return (await vscode.window.showQuickPick(items, { placeHolder, ignoreFocusOut: true }))?.name;
}

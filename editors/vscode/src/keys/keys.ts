import * as vscode from "vscode";
import { Queue } from "../queue";
import { askText, offer, pick } from "../rules/keyboard";
import type { Run } from "../server";
import { withoutIcons } from "../text";
import type { Provider, Status } from "../wire";
import { KeyStore } from "./store";

/** Takes API keys from the user, and hands the running server those that are for its providers. */
export class Keys {
  private readonly store: KeyStore;
  /** The running process, and the key and address that it was given for each provider. */
  private server?: { run: Run; providers: Provider[]; given: Map<string, string> };
  private readonly queue = new Queue();

  constructor(context: vscode.ExtensionContext, failed: (error: unknown) => void) {
    this.store = new KeyStore(context, () => void this.sync().catch(failed));
  }

  /** Gives a new process its keys. */
  prepare(run: Run, status: Status): Promise<void> {
    this.server = { run, providers: status.providers, given: new Map() };
    return this.sync();
  }

  /** Follows a change to the providers. */
  async follow({ providers }: Status): Promise<void> {
    if (!this.server || JSON.stringify(providers) === JSON.stringify(this.server.providers)) return;
    this.server.providers = providers;
    await this.sync();
  }

  /** Without a name, the user picks the provider. */
  async enter({ providers, model }: Status, name?: string): Promise<void> {
    const items = providers.map(itemOf);
    const active = items.find(({ of }) => model.startsWith(`${of.name}/`));
    const provider = providers.find((each) => each.name === name) ??
      (await pick(items, { placeholder: "Which provider is the key for?", active, more: true }))?.of;
    if (!provider) return;
    const key = await askText({
      title: `API key for ${provider.name}`,
      prompt: `It is kept in VS Code's secret storage, and sent only to ${provider.address}.`,
      password: true,
      check: (text) => (/^[!-~]*$/.test(text.trim()) ? undefined : "A key has no spaces, and only ASCII characters."),
    });
    if (!key) return;
    await this.save(provider, providers, key);
    void offer("Information", `The key for ${provider.name} is saved.`);
  }

  async save(provider: Provider, all: Provider[], key: string): Promise<void> {
    await this.queue.run(() => this.store.save(provider, all, key));
    await this.sync();
  }

  async forget(): Promise<void> {
    const saved = (await this.store.list()).filter(({ secret }) => secret);
    if (saved.length === 0) throw new Error("No key is saved in VS Code. Connect a Model offers to forget one that was saved in a terminal or another editor.");
    const entry = (await pick(saved.map(itemOf), { placeholder: "Forget the key of which provider?" }))?.of;
    if (!entry) return;
    await this.queue.run(() => this.store.forget(entry));
    await this.sync();
    void offer("Information", `The key for ${entry.name} is forgotten.`);
  }

  private sync(): Promise<void> {
    return this.queue.run(async () => {
      if (!this.server) return;
      const { run, providers, given } = this.server;
      await this.store.migrate(providers);
      for (const provider of providers) {
        const key = await this.store.keyOf(provider, providers);
        const now = key && `${key} ${provider.address}`;
        if (now !== (given.get(provider.name) ?? "")) await run("setKey", { provider: provider.name, address: provider.address, key });
        given.set(provider.name, now);
      }
    });
  }
}

function itemOf<T extends Provider>(of: T): vscode.QuickPickItem & { of: T } {
  return { label: withoutIcons(of.name), description: withoutIcons(of.address), of };
}

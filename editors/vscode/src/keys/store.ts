import { randomUUID } from "node:crypto";
import { mkdirSync, watch } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import type { Provider } from "../wire";

const prefix = "reasonix-ls.key.";
const listName = "keys.json";

/** Whom a key was given for, and its name in secret storage. Without `secret`, it was forgotten. */
export interface SavedKey extends Provider { secret?: string }

/**
 * The keys are in secret storage, and a file lists them. Only a listed key is used: in a browser each window
 * has its own copy of secret storage, and hears of no change from another.
 */
export class KeyStore {
  private readonly path: string;

  constructor(private readonly context: vscode.ExtensionContext, changed: () => void) {
    const folder = context.globalStorageUri.fsPath;
    this.path = join(folder, listName);
    mkdirSync(folder, { recursive: true });
    const watcher = watch(folder, (_, name) => name === listName && changed()).on("error", changed);
    context.subscriptions.push(context.secrets.onDidChange(changed), new vscode.Disposable(() => watcher.close()));
  }

  async list(): Promise<SavedKey[]> {
    const keys = await readFile(this.path, "utf8").then((text) => (JSON.parse(text) as { keys?: SavedKey[] }).keys).catch(() => undefined);
    return keys ?? [];
  }

  async keyOf(provider: Provider, all: Provider[]): Promise<string> {
    const secret = entryOf(provider, all, await this.list())?.secret;
    return (secret && (await this.context.secrets.get(secret))) ?? "";
  }

  /** Ties a key that is known only by its provider's name, as earlier releases stored it, to that provider's address. */
  async migrate(providers: Provider[]): Promise<void> {
    const listed = new Set((await this.list()).map(({ name }) => name));
    for (const { name, address } of providers.filter(({ name }) => !listed.has(name))) {
      const key = await this.context.secrets.get(prefix + name);
      if (key) await this.replace(undefined, { name, address, secret: prefix + name });
    }
  }

  async save(provider: Provider, all: Provider[], key: string): Promise<void> {
    const old = entryOf(provider, all, await this.list());
    const secret = prefix + randomUUID();
    await this.context.secrets.store(secret, key);
    await this.replace(old, { name: provider.name, address: provider.address, secret });
    if (old?.secret) await this.context.secrets.delete(old.secret);
  }

  async forget(entry: SavedKey): Promise<void> {
    await this.replace(entry, { name: entry.name, address: entry.address });
    if (entry.secret) await this.context.secrets.delete(entry.secret);
  }

  private async replace(old: SavedKey | undefined, entry: SavedKey): Promise<void> {
    const others = (await this.list()).filter((other) => ![old, entry].some((each) => each?.name === other.name && each.address === other.address));
    const draft = `${this.path}.${randomUUID()}`;
    await writeFile(draft, JSON.stringify({ version: 1, keys: [...others, entry] }), { mode: 0o600 });
    await rename(draft, this.path);
  }
}

/** A key goes only to its address: to the provider that it was given for, or to that one under a new name. */
function entryOf({ name, address }: Provider, all: Provider[], entries: SavedKey[]): SavedKey | undefined {
  const here = entries.filter((entry) => entry.address === address && entry.secret);
  return here.find((entry) => entry.name === name) ?? here.find((entry) => !all.some((other) => other.name === entry.name));
}

import { existsSync } from "node:fs";
import type { Keys } from "./keys/keys";
import type { Server } from "./server";
import type { Steps } from "./steps";

/** Connects a model by the server's steps, and keeps the key in VS Code. */
export class Connector {
  constructor(private readonly server: Server, private readonly steps: Steps, private readonly keys: Keys) {}

  /** With a provider, this asks only for its key. */
  async connect(provider?: string): Promise<void> {
    const result = await this.steps.during(() => this.server.run("connect", { provider, keepsKey: true, wait: true }));
    if (!result?.key) return;
    const { providers } = await this.server.run("status", {});
    await this.keys.save({ name: result.provider, address: result.address }, providers, result.key);
  }

  /** Takes a key for the provider whose call failed, or for one that the user picks. */
  async enterKey(provider?: string): Promise<void> {
    const status = await this.server.run("status", {});
    // With no config, the provider is the built-in one, which the user has not chosen.
    if (provider && !existsSync(status.config)) return this.connect();
    // `connect` checks the key, but also makes its provider the default.
    return provider && status.model.startsWith(`${provider}/`) ? this.connect(provider) : this.keys.enter(status, provider);
  }
}

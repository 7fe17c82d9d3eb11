import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type * as vscode from "vscode";
import type { BundledPlugin } from "../messages";
import type { InstalledPlugin } from "../wire";

/** The plugins that come in the extension's package. */
export class Bundled {
  readonly plugins: BundledPlugin[];
  private readonly root: string;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.root = context.asAbsolutePath("plugins");
    this.plugins = readdirSync(this.root)
      .map((name) => JSON.parse(readFileSync(join(this.root, name, "reasonix-plugin.json"), "utf8")) as BundledPlugin)
      .map(({ name, description }) => ({ name, description }));
  }

  folderOf(name: string): string | undefined {
    return this.plugins.some((plugin) => plugin.name === name) ? join(this.root, name) : undefined;
  }

  /** Whether a plugin was copied from any version of the extension. Each has its own folder, which goes with it. */
  isCopy({ source = "" }: InstalledPlugin): boolean {
    return dirname(source) === this.root || basename(dirname(dirname(source))).startsWith(`${this.context.extension.id}-`);
  }
}

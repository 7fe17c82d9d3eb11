import { pick, pickPaths } from "../rules/keyboard";
import { isRefusal, type Server } from "../server";
import type { Steps } from "../steps";
import { withoutIcons } from "../text";
import type { InstalledPlugin, PluginArgs } from "../wire";
import type { Bundled } from "./bundled";

const labels = { enable: "Enable", disable: "Disable", update: "Update", remove: "Remove" };
type Change = keyof typeof labels;

/** Installs and changes plugins. The server does the work; this adds the bundled ones, and VS Code's folder picker. */
export class PluginManager {
  constructor(private readonly server: Server, private readonly steps: Steps, private readonly bundled: Bundled) {}

  async install(): Promise<void> {
    const installed = await this.list();
    const offered = this.bundled.plugins.filter(({ name }) => !installed.some((plugin) => plugin.name === name));
    const picked = await pick([
      { label: "$(folder) From a folder…", run: () => this.installFolder() },
      { label: "$(repo) From a git URL…", run: () => this.send({ do: "install" }) },
      ...offered.map(({ name, description }) =>
        ({ label: `$(package) ${name}`, description: "included", detail: description, run: () => this.change("enable", name) })),
    ], { title: "Install a plugin", wary: true });
    await picked?.run();
  }

  /** Lets the user pick what to do with a plugin. */
  async manage(name: string): Promise<void> {
    const plugin = await this.find(name);
    if (!plugin) throw new Error(`${name} is not an installed plugin.`);
    const picked = await pick(changesOf(plugin).map((change) => ({ change, label: labels[change] })), { title: name, placeholder: plugin.description, wary: true });
    if (picked) await this.change(picked.change, name);
  }

  /** Without a name, the user picks the plugin. */
  async change(change: Change, named?: string): Promise<void> {
    const name = named ?? (await this.pickFor(change));
    if (!name) return;
    const plugin = await this.find(name);
    const folder = this.bundled.folderOf(name);
    if (folder && change === "enable") return this.enableBundled(name, folder, plugin);
    // The folder that a copy came from may have gone with an earlier version of the extension.
    const source = change === "update" && plugin && this.bundled.isCopy(plugin) ? folder : undefined;
    await this.send({ do: change, name, source });
  }

  /** Installs a bundled plugin that is missing, and repairs one that can't run. Its copy outlives this version's folder. */
  private async enableBundled(name: string, source: string, plugin?: InstalledPlugin): Promise<void> {
    if (!plugin) return this.send({ do: "install", source });
    try {
      await this.send({ do: "enable", name });
    } catch (error) {
      if (!isRefusal(error) || !(await this.find(name))?.error) throw error;
      await this.send({ do: "install", source });
    }
  }

  private async installFolder(): Promise<void> {
    const [folder] = await pickPaths("The plugin's folder", "folders");
    if (folder) await this.send({ do: "install", source: folder.fsPath });
  }

  private async pickFor(change: Change): Promise<string | undefined> {
    const plugins = (await this.list()).filter((plugin) => changesOf(plugin).includes(change));
    if (plugins.length === 0) throw new Error(`There is no plugin to ${change}.`);
    const items = plugins.map(({ name, description = "" }) => ({ name, label: withoutIcons(name), description: withoutIcons(description) }));
    return (await pick(items, { title: `Choose a plugin to ${change}`, wary: true }))?.name;
  }

  private async send(change: PluginArgs): Promise<void> {
    const fetches = change.source !== undefined || change.do === "update";
    await this.steps.during(() => this.server.run("plugin", { ...change, wait: true }), fetches ? "Fetching the plugin" : undefined);
  }

  private async list(): Promise<InstalledPlugin[]> {
    return (await this.server.run("plugin", { do: "list" }))?.plugins ?? [];
  }

  private async find(name: string): Promise<InstalledPlugin | undefined> {
    return (await this.list()).find((plugin) => plugin.name === name);
  }
}

function changesOf({ enabled, origin }: InstalledPlugin): Change[] {
  const toggle = enabled ? "disable" : "enable";
  return origin === "installed" ? [toggle, "update", "remove"] : origin === "linked" ? [toggle, "remove"] : [toggle];
}

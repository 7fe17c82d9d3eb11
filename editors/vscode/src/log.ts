import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";

const keptLines = 5000;

/** The server's log, whole and by plugin. */
export class Log implements vscode.Disposable {
  readonly channel = vscode.window.createOutputChannel("Reasonix LS", { log: true });
  private readonly recent: string[] = [];
  private readonly byPlugin = new Map<string, vscode.OutputChannel>();

  follow(stream: Readable): void {
    createInterface({ input: stream }).on("line", (line) => this.add(line));
  }

  /** Shows the recent lines about a plugin, and those still to come. */
  showPlugin(name: string): void {
    let channel = this.byPlugin.get(name);
    if (!channel) {
      channel = vscode.window.createOutputChannel(`Reasonix LS: ${name}`, "log");
      channel.append(this.recent.filter((line) => isAbout(line, name)).map((line) => `${line}\n`).join(""));
      this.byPlugin.set(name, channel);
    }
    channel.show(true);
  }

  dispose(): void {
    vscode.Disposable.from(this.channel, ...this.byPlugin.values()).dispose();
  }

  private add(line: string): void {
    const [, level, text = line] = /^\S+\t(DEBUG|INFO|WARN|ERROR)\t(.*)/.exec(line) ?? [];
    this.channel[level === "ERROR" ? "error" : level === "WARN" ? "warn" : "info"](text);
    if (this.recent.push(line) > keptLines) this.recent.shift();
    for (const [name, channel] of this.byPlugin) {
      if (isAbout(line, name)) channel.appendLine(line);
    }
  }
}

function isAbout(line: string, plugin: string): boolean {
  return line.includes(`"plugin": ${JSON.stringify(plugin)}`);
}

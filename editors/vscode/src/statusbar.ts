import * as vscode from "vscode";
import { surfaceKey, type Status, type Surface } from "./protocol";
import type { Review } from "./review";
import type { Server } from "./server";
import { withoutIcons } from "./text";
import { describeUsage } from "./usage";

const maxLabel = 40;

/** The server's health, the ghost text toggle, edits to review and plugins' status lines. */
export class StatusBar implements vscode.Disposable {
  private readonly health = item("health", "Reasonix LS");
  private readonly ghost = item("ghostText", "Reasonix LS Ghost Text", "toggleGhostText");
  private readonly edits = item("edits", "Reasonix LS Pending Edits", "reviewEdit");
  private readonly lines = new Map<string, vscode.StatusBarItem>();

  constructor(private readonly server: Server, review: Review) {
    server.onChange(() => this.drawHealth());
    server.onSurface((surface) => this.drawLine(surface));
    server.onEnd(() => this.clearLines());
    review.onChange(() => this.drawEdits(review.list().length));
  }

  dispose(): void {
    this.clearLines();
    vscode.Disposable.from(this.health, this.ghost, this.edits).dispose();
  }

  private drawHealth(): void {
    const { status, failure } = this.server;
    const failed = status?.plugins.filter(({ state }) => state === "failed").map(({ name }) => `The plugin ${name} has failed.`) ?? [];
    const problem = status?.problem ?? failed[0];
    const icon = failure ? "error" : !status ? "loading~spin" : problem ? "warning" : "comment-discussion";
    this.health.text = `$(${icon}) Reasonix`;
    this.health.tooltip = failure ?? problem ?? (status ? `${status.model}\nToday: ${describeUsage(status.usage.today)}` : "Starting");
    this.health.command = `reasonix-ls.${failure ? "restartServer" : failed[0] ? "pluginsView.focus" : "openChat"}`;
    this.health.backgroundColor = background(failure ? "error" : problem && "warn");
    this.health.show();
    if (status) this.drawGhost(status.completion);
    else this.ghost.hide();
  }

  private drawGhost({ trigger, paused, problem }: Status["completion"]): void {
    const on = trigger === "auto" && !paused;
    this.ghost.text = `$(${on ? "sparkle" : "circle-slash"}) Ghost text: ${paused ? "paused" : on ? "on" : trigger}`;
    const hint = paused ? "Click to resume." : on ? "Click to stop suggestions as you type." : "Click for suggestions as you type.";
    this.ghost.tooltip = [problem, hint].filter(Boolean).join("\n");
    this.ghost.backgroundColor = background(paused ? "warn" : undefined);
    this.ghost.show();
  }

  private drawEdits(count: number): void {
    this.edits.text = `$(diff) ${count} ${count === 1 ? "edit" : "edits"} to review`;
    this.edits.backgroundColor = background("warn");
    if (count > 0) this.edits.show();
    else this.edits.hide();
  }

  private drawLine(surface: Surface): void {
    const key = surfaceKey(surface);
    if (surface.kind !== "status") {
      this.lines.get(key)?.dispose();
      this.lines.delete(key);
      return;
    }
    const { label, detail, severity, progress } = surface.payload;
    const line = this.lines.get(key) ?? item(`plugin.${surface.plugin}.${surface.surfaceId}`, surface.plugin, "pluginsView.focus");
    const short = withoutIcons(label.length > maxLabel ? `${label.slice(0, maxLabel)}…` : label).replace(/\s+/g, " ");
    line.text = progress !== undefined && progress < 1 ? `$(loading~spin) ${short} ${Math.round(progress * 100)}%` : `$(plug) ${short}`;
    line.tooltip = [`${surface.plugin}: ${label}`, detail].filter(Boolean).join("\n");
    line.backgroundColor = background(severity);
    line.show();
    this.lines.set(key, line);
  }

  private clearLines(): void {
    for (const line of this.lines.values()) line.dispose();
    this.lines.clear();
  }
}

function item(id: string, name: string, command?: string): vscode.StatusBarItem {
  const created = vscode.window.createStatusBarItem(`reasonix-ls.${id}`, vscode.StatusBarAlignment.Right);
  created.name = name;
  created.command = command && `reasonix-ls.${command}`;
  return created;
}

function background(severity: string | undefined): vscode.ThemeColor | undefined {
  if (severity !== "error" && severity !== "warn") return undefined;
  return new vscode.ThemeColor(severity === "error" ? "statusBarItem.errorBackground" : "statusBarItem.warningBackground");
}

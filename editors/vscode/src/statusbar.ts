import * as vscode from "vscode";
import { fixOfCause, fixOfCompletion, type Problem } from "./fixes";
import { problemOf, showProblem } from "./problems";
import { surfaceKey } from "./protocol";
import type { Review } from "./review/review";
import { returnKeyboard } from "./rules/keyboard";
import type { Server } from "./server";
import { runOwn, withoutIcons } from "./text";
import type { Status, StatusLine, Surface, TurnEvent } from "./wire";

const maxLabel = 40;
const clickCommand = "reasonix-ls.statusBarClicked";

/** The server's health, the ghost text toggle, edits to review and plugins' status lines. */
export class StatusBar implements vscode.Disposable {
  private readonly health = item("health", "Reasonix LS");
  private readonly ghost = item("ghostText", "Reasonix LS Ghost Text");
  private readonly edits = item("edits", "Reasonix LS Pending Edits");
  private readonly lines = new Map<string, vscode.StatusBarItem>();
  private readonly clicks = vscode.commands.registerCommand(clickCommand, (id: string) => this.clicked(id));
  /** Why the last turn failed, if the user has to mend that. */
  private failedTurn?: Problem;

  constructor(private readonly server: Server, review: Review) {
    server.onChange(() => this.drawHealth());
    server.onTurn((event) => this.follow(event));
    server.onSurface((surface) => this.drawLine(surface));
    server.onEnd(() => this.clearLines());
    review.onChange(() => this.drawEdits(review.list().length));
  }

  dispose(): void {
    this.clearLines();
    vscode.Disposable.from(this.health, this.ghost, this.edits, this.clicks).dispose();
  }

  private get problem(): Problem | undefined {
    const failed = this.server.status?.plugins.find(({ state }) => state === "failed");
    return problemOf(this.server) ?? (failed ? { text: `The plugin ${failed.name} has failed.`, fix: "plugins" } : this.failedTurn);
  }

  private async clicked(id: string): Promise<unknown> {
    const { problem } = this;
    if (id === "edits") return runOwn("reviewEdit");
    if (id === "health" && !problem) return runOwn("openChat");
    if (id !== "health" && id !== "ghostText") return runOwn("pluginsView.focus");
    await returnKeyboard();
    if (problem && id === "health") return (await showProblem(problem, "Show Log")) && runOwn("showLog");
    const { problem: text, cause, provider, paused } = this.server.status?.completion ?? {};
    const toggle = !text || (await showProblem({ text, fix: fixOfCompletion(cause), provider }, paused ? "Resume" : "Toggle Ghost Text"));
    return toggle && runOwn("toggleGhostText");
  }

  private follow({ kind, text = "", cause, provider }: TurnEvent): void {
    if (kind !== "done" && kind !== "error") return;
    const fix = fixOfCause(cause);
    // A plugin that is down shows by its own state, and one that blocks a prompt is no fault.
    this.failedTurn = fix && fix !== "plugins" ? { text, fix, provider } : undefined;
    this.drawHealth();
  }

  private drawHealth(): void {
    const { status, failure } = this.server;
    const { problem } = this;
    const icon = failure ? "error" : !status ? "loading~spin" : problem ? "warning" : "comment-discussion";
    this.health.text = `$(${icon}) Reasonix`;
    this.health.tooltip = problem?.text ?? (status ? `${status.model}\nToday: ${status.usage.today.summary}` : "Starting");
    this.health.backgroundColor = background(failure ? "error" : problem && "warn");
    this.health.show();
    if (status) this.drawGhost(status.completion);
    else this.ghost.hide();
  }

  private drawGhost({ trigger, paused, problem }: Status["completion"]): void {
    const on = trigger === "auto" && !paused;
    this.ghost.text = `$(${problem ? "warning" : on ? "sparkle" : "circle-slash"}) Ghost text: ${paused ? "paused" : on ? "on" : trigger}`;
    this.ghost.tooltip = problem ?? (paused ? "Click to resume." : on ? "Click to stop suggestions as you type." : "Click for suggestions as you type.");
    this.ghost.backgroundColor = background(paused || problem ? "warn" : undefined);
    this.ghost.show();
  }

  private drawEdits(count: number): void {
    this.edits.text = `$(diff) ${count} ${count === 1 ? "edit" : "edits"} to review`;
    this.edits.tooltip = `Go to the diff (${process.platform === "darwin" ? "Ctrl+Cmd+J" : "Ctrl+Alt+J"})`;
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
    const { label, detail, severity, progress } = surface.payload as StatusLine;
    const line = this.lines.get(key) ?? item(`plugin.${surface.plugin}.${surface.surfaceId}`, surface.plugin);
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

function item(id: string, name: string): vscode.StatusBarItem {
  const created = vscode.window.createStatusBarItem(`reasonix-ls.${id}`, vscode.StatusBarAlignment.Right);
  created.name = name;
  created.command = { command: clickCommand, title: name, arguments: [id] };
  return created;
}

function background(severity: string | undefined): vscode.ThemeColor | undefined {
  if (severity !== "error" && severity !== "warn") return undefined;
  return new vscode.ThemeColor(severity === "error" ? "statusBarItem.errorBackground" : "statusBarItem.warningBackground");
}

import type { Hook, MCPServer } from "../src/wire";
import { h, icon } from "./dom";

const stateIcons: Record<string, string> = {
  running: "pass-filled",
  starting: "loading codicon-modifier-spin",
  restarting: "loading codicon-modifier-spin",
  failed: "error",
  disabled: "circle-slash",
  unapproved: "shield",
};

/** The icon of a plugin's, a hook's or a server's state. */
export function stateIcon(state: string, usual: string): HTMLElement {
  return icon(stateIcons[state] ?? usual);
}

export function warningNote(warning: string): HTMLElement {
  return h("div", "note", icon("warning"), h("span", {}, warning));
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function hookRow({ event, match, command, state, error, log }: Hook): HTMLElement {
  return h("div", { className: "hook", role: "group", ariaLabel: event },
    h("div", "bar", stateIcon(state, "zap"), h("span", "grow", match ? `${event} · ${match}` : event), h("span", "muted", state)),
    h("pre", "muted", command),
    error && h("pre", state === "failed" ? "error" : "muted", error),
    log && h("pre", "log", log.join("\n")));
}

/** A plugin's hooks, folded unless one has failed. */
export function hookList(hooks: Hook[] = []): HTMLElement | false {
  const failed = hooks.filter(({ state }) => state === "failed").length;
  const summary = [counted(hooks.length, "hook"), failed > 0 && `${failed} failed`, hooks.some(({ state }) => state === "unapproved") && "not agreed to"];
  return hooks.length > 0 && h("details", { className: "hooks", open: failed > 0 },
    h("summary", "muted", summary.filter(Boolean).join(" · ")), ...hooks.map(hookRow));
}

export function serverRow({ name, state, tools, origin, error, warnings = [], log }: MCPServer): HTMLElement {
  return h("section", { className: "plugin", ariaLabel: `MCP server ${name}` },
    h("div", { className: "bar", title: `From: ${origin}` },
      stateIcon(state, "plug"),
      h("strong", {}, name),
      h("span", "muted grow", state === "running" ? `${state} · ${counted(tools, "tool")}` : state)),
    error && h("pre", "error", error),
    ...warnings.map(warningNote),
    log && h("details", { open: state === "failed" }, h("summary", "muted", "Log"), h("pre", "log", log.join("\n"))));
}

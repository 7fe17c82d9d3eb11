import type { TurnEvent } from "../src/protocol";
import { h, icon } from "./dom";

/** The arguments that say what a call is about, best first. */
const subjects = ["command", "pattern", "query", "name", "path", "source_path"];

/** A tool call, which opens to show its arguments and result. */
export class ToolRow {
  readonly element: HTMLElement;
  private readonly state = icon("loading codicon-modifier-spin");

  constructor({ name, arguments: json = "" }: TurnEvent) {
    const summary = h("summary", {}, this.state, h("strong", {}, name), h("code", "grow", subjectOf(json)), icon("chevron-right"));
    this.element = h("details", "tool", summary, h("pre", {}, json));
  }

  /** Without `isError`, the history does not say how the call ended. */
  end({ text, isError }: TurnEvent): void {
    this.state.replaceWith(icon(isError === undefined ? "circle-small" : isError ? "error" : "check"));
    this.element.append(h("pre", "result", text));
  }

  abandon(): void {
    this.state.replaceWith(icon("circle-slash"));
  }
}

function subjectOf(json: string): string {
  try {
    const given = JSON.parse(json) as Record<string, unknown>;
    return [...subjects.map((key) => given[key]), ...Object.values(given)].find((value): value is string => typeof value === "string") ?? "";
  } catch {
    return json;
  }
}

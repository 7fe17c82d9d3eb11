import type { TurnEvent } from "../src/wire";
import { h, icon } from "./dom";

/** A tool call, which opens to show its arguments and result. */
export class ToolRow {
  readonly element: HTMLElement;
  private readonly state = icon("loading codicon-modifier-spin");

  constructor({ name, subject, arguments: json = "" }: TurnEvent) {
    const summary = h("summary", {}, this.state, h("strong", {}, name), h("code", "grow", subject), icon("chevron-right"));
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

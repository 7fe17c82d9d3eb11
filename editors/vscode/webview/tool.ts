import type { TurnEvent } from "../src/wire";
import { h, icon } from "./dom";
import { inOrder } from "./marked";

/** How much of a running command's output stays on the page, in lines. */
const maxLines = 500;

/** A tool call, which opens to show its arguments and result. A running command's output shows below it. */
export class ToolRow {
  readonly element: HTMLElement;
  private readonly details: HTMLElement;
  private readonly state = icon("loading codicon-modifier-spin");
  private readonly output = h("div", { className: "output", hidden: true });
  private lines: string[] = [];

  constructor({ name = "", subject = "", arguments: json = "" }: TurnEvent) {
    const summary = h("summary", {}, this.state, h("strong", {}, ...inOrder(name)), h("code", "grow", ...inOrder(subject)), icon("chevron-right"));
    this.details = h("details", {}, summary, h("pre", {}, ...inOrder(json)));
    this.element = h("div", "tool", this.details, this.output);
  }

  append(text: string): void {
    this.lines = [...this.lines, ...text.replace(/\n$/, "").split("\n")].slice(-maxLines);
    this.output.hidden = false;
    this.output.replaceChildren(h("pre", {}, ...inOrder(this.lines.join("\n"))));
  }

  /** Without `isError`, the history does not say how the call ended. */
  end({ text = "", isError }: TurnEvent): void {
    this.state.replaceWith(icon(isError === undefined ? "circle-small" : isError ? "error" : "check"));
    this.output.remove();
    this.details.append(h("pre", "result", ...inOrder(text)));
  }

  abandon(): void {
    this.state.replaceWith(icon("circle-slash"));
  }
}

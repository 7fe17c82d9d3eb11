import { fixFor, fixOfCause } from "../src/fixes";
import type { ChatEvent, Prompt } from "../src/messages";
import { endsTurn } from "../src/protocol";
import type { TurnEvent } from "../src/wire";
import { button, h, icon } from "./dom";
import { post } from "./host";
import { Prose } from "./prose";
import { ToolRow } from "./tool";

/** What the buttons of a failed turn do. */
export interface Resending {
  retry(prompt: Prompt): void;
  edit(prompt: Prompt): void;
}

/** One prompt and its answer. */
export class Turn {
  readonly element = h("article", { className: "turn", ariaBusy: "true" });
  running = true;
  private readonly answer = h("div", "answer");
  private readonly footer = h("div", "meta", icon("loading codicon-modifier-spin"), "Working…");
  private readonly tools = new Map<string | undefined, ToolRow>();
  /** The answer's text since the last tool, which `replace` takes back. */
  private sinceTool: Prose[] = [];
  private open?: { kind: string; prose: Prose };

  constructor(private readonly start: ChatEvent, private readonly resending: Resending) {
    const names = start.prompt?.attachment ? [start.prompt.attachment.label] : start.attached ?? [];
    const attached = names.map((name) => h("div", "attached", h("span", "chip", icon("file"), h("span", {}, name))));
    this.element.append(h("div", "prompt", start.text), ...attached, this.answer, this.footer);
  }

  add(event: TurnEvent): void {
    const { kind, text = "" } = event;
    if (kind === "text" || kind === "reasoning") return this.stream(kind, text);
    this.open = undefined;
    if (kind === "replace") {
      for (const prose of this.sinceTool) prose.element.remove();
      this.stream("text", text);
    } else if (kind === "tool" || kind === "toolResult") {
      this.sinceTool = [];
      if (kind === "tool") this.call(event);
      else this.result(event);
    } else if (kind === "notice" || kind === "retry") {
      this.answer.append(h("div", "note", icon(kind === "retry" ? "watch" : "info"), h("span", {}, text)));
    } else if (endsTurn(event)) {
      this.end(event);
    }
  }

  private stream(kind: string, text: string): void {
    if (this.open?.kind !== kind) {
      const prose = new Prose();
      this.open = { kind, prose };
      if (kind === "text") this.sinceTool.push(prose);
      this.answer.append(kind === "text" ? prose.element : h("details", "reasoning", h("summary", {}, icon("chevron-right"), "Reasoning"), prose.element));
    }
    this.open.prose.append(text);
  }

  private call(event: TurnEvent): void {
    const tool = new ToolRow(event);
    this.tools.set(event.callId, tool);
    this.answer.append(tool.element);
  }

  private result(event: TurnEvent): void {
    this.tools.get(event.callId)?.end(event);
    this.tools.delete(event.callId);
  }

  private end({ kind, text, cause, provider, model, usage }: TurnEvent): void {
    this.running = false;
    this.element.ariaBusy = "false";
    for (const tool of this.tools.values()) tool.abandon();
    this.footer.replaceChildren([kind === "stopped" && "Stopped", model, usage?.totalTokens && usage.summary].filter(Boolean).join(" · "));
    if (kind !== "error") return;
    const fix = fixOfCause(cause) ?? "";
    const label = fixFor(fix)?.label;
    const prompt = this.start.prompt ?? { text: this.start.text ?? "" };
    const buttons = h("div", "buttons",
      label && button(label, () => post({ type: "fix", fix, provider }), "primary"),
      button("Retry", () => {
        buttons.remove();
        this.resending.retry(prompt);
      }, label ? "secondary" : "primary"),
      button("Edit prompt", () => this.resending.edit(prompt)));
    this.answer.append(h("div", { className: "note error", role: "alert" }, icon("error"), h("span", {}, text ?? "This turn failed.")), buttons);
  }
}

import { endsTurn, type TurnEvent } from "../src/protocol";
import { describeUsage } from "../src/usage";
import { arrange, h, icon } from "./dom";
import { markdown } from "./markdown";

/** A stretch of Markdown that grows. */
class Prose {
  readonly element = h("div", "markdown");
  private text = "";
  private drawn: { html: string; element: Element }[] = [];
  private stale = false;

  append(text: string): void {
    this.text += text;
    if (!this.stale) requestAnimationFrame(() => this.draw());
    this.stale = true;
  }

  /** Finished blocks stay in place, so that they can be selected and clicked during a stream. */
  private draw(): void {
    this.stale = false;
    this.drawn = [...markdown(this.text).children].map((element, index) => {
      const old = this.drawn[index];
      return old?.html === element.outerHTML ? old : { html: element.outerHTML, element };
    });
    arrange(this.element, this.drawn.map(({ element }) => element));
  }
}

/** One prompt and its answer. */
export class Turn {
  readonly element = h("article", { className: "turn", ariaBusy: "true" });
  running = true;
  private readonly answer = h("div", "answer");
  private readonly footer = h("div", "meta", icon("loading codicon-modifier-spin"), "Working…");
  private readonly tools = new Map<string | undefined, HTMLElement>();
  /** The answer's text since the last tool, which `replace` takes back. */
  private sinceTool: Prose[] = [];
  private open?: { kind: string; prose: Prose };

  constructor(prompt: string) {
    this.element.append(h("div", "prompt", prompt), this.answer, this.footer);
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
    } else if (kind === "notice") {
      this.answer.append(h("div", "note", icon("info"), h("span", {}, text)));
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

  private call({ callId, name, arguments: json = "" }: TurnEvent): void {
    const summary = h("summary", {}, icon("loading codicon-modifier-spin"), h("strong", {}, name), h("code", "grow", gist(json)), icon("chevron-right"));
    const tool = h("details", "tool", summary, h("pre", {}, json));
    this.tools.set(callId, tool);
    this.answer.append(tool);
  }

  private result({ callId, text, isError }: TurnEvent): void {
    const tool = this.tools.get(callId);
    tool?.querySelector(".codicon")?.replaceWith(icon(isError ? "error" : "check"));
    tool?.append(h("pre", "result", text));
    this.tools.delete(callId);
  }

  private end({ kind, text, model, usage }: TurnEvent): void {
    this.running = false;
    this.element.ariaBusy = "false";
    for (const tool of this.tools.values()) tool.querySelector(".codicon")?.replaceWith(icon("circle-slash"));
    if (kind === "error") this.answer.append(h("div", { className: "note error", role: "alert" }, icon("error"), h("span", {}, text ?? "This turn failed.")));
    this.footer.replaceChildren([kind === "stopped" && "Stopped", model, usage?.totalTokens && describeUsage(usage)].filter(Boolean).join(" · "));
  }
}

/** The first text among a call's arguments: its command, path or pattern. */
function gist(json: string): string {
  try {
    return Object.values(JSON.parse(json) as object).find((value): value is string => typeof value === "string") ?? "";
  } catch {
    return json;
  }
}

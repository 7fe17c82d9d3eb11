import { fixFor, fixOfCause } from "../src/fixes";
import type { ChatEvent, Prompt, Sending } from "../src/messages";
import { endsTurn } from "../src/protocol";
import type { TurnEvent } from "../src/wire";
import { button, h, icon, iconButton } from "./dom";
import { ChangedFiles } from "./files";
import { post } from "./host";
import { promptRows } from "./prompt";
import { Prose } from "./prose";
import { ToolRow } from "./tool";

/** What the buttons of a turn that has ended do. */
export interface Resending {
  retry(sending: Sending): void;
  edit(prompt: Prompt, turnId: string): void;
}

/** One prompt and its answer. */
export class Turn {
  readonly element = h("article", { className: "turn", ariaBusy: "true" });
  running = true;
  private readonly answer = h("div", "answer");
  private readonly footer = h("div", "meta");
  private readonly tools = new Map<string | undefined, ToolRow>();
  private files?: ChangedFiles;
  /** The answer's text since the last tool, which `replace` takes back. */
  private sinceTool: Prose[] = [];
  private open?: { kind: string; prose: Prose };
  private queued?: boolean;
  private countdown?: ReturnType<typeof setTimeout>;

  constructor(private readonly start: ChatEvent, private readonly resending: Resending) {
    this.element.append(...promptRows(start), this.answer, this.footer);
  }

  /** Says whether an earlier turn still runs. */
  setQueued(queued: boolean): void {
    if (queued === this.queued || !this.running) return;
    this.queued = queued;
    this.element.classList.toggle("queued", queued);
    if (queued) this.footer.replaceChildren(icon("watch"), "Queued", button("Take back", () => post({ type: "stop", turnId: this.start.turnId }), "link"));
    else this.countDown(0);
  }

  add(event: ChatEvent): void {
    const { kind, text = "" } = event;
    if (event.notUndone) return this.files?.draw(event.notUndone);
    if (this.countdown) this.countDown(0);
    if (kind === "text" || kind === "reasoning") return this.stream(kind, text);
    if (kind === "toolOutput") return this.tools.get(event.callId)?.append(text);
    this.open = undefined;
    if (kind === "replace") {
      for (const prose of this.sinceTool) prose.element.remove();
      this.stream("text", text);
    } else if (kind === "tool" || kind === "toolResult" || kind === "steer") {
      this.sinceTool = [];
      if (kind === "tool") this.call(event);
      else if (kind === "steer") this.answer.append(...promptRows(event));
      else this.result(event);
    } else if (kind === "notice" || kind === "retry") {
      this.answer.append(h("div", "note", icon(kind === "retry" ? "watch" : "info"), h("span", {}, text)));
      if (event.waitMillis) this.countDown(Math.ceil(event.waitMillis / 1000));
    } else if (endsTurn(event)) {
      this.end(event);
    }
  }

  /** Shows the seconds until the model is asked again, and then that the turn goes on. */
  private countDown(seconds: number): void {
    clearTimeout(this.countdown);
    this.countdown = seconds > 0 ? setTimeout(() => this.countDown(seconds - 1), 1000) : undefined;
    this.footer.replaceChildren(icon("loading codicon-modifier-spin"), seconds > 0 ? `Trying again in ${seconds} s` : "Working…");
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

  private end(event: TurnEvent): void {
    const { kind, turnId, model, usage, files } = event;
    this.running = false;
    this.element.ariaBusy = "false";
    this.element.classList.remove("queued");
    for (const tool of this.tools.values()) tool.abandon();
    this.footer.replaceChildren(h("span", {}, [kind === "stopped" && "Stopped", model, usage?.totalTokens && usage.summary].filter(Boolean).join(" · ")));
    if (files?.length) this.answer.append((this.files = new ChangedFiles(turnId, files)).element);
    if (kind === "error") return this.fail(event);
    if (this.start.local) return;
    this.footer.append(h("span", "actions",
      iconButton("refresh", "Ask again", () => this.resending.retry(this.again()), "decides last"),
      iconButton("arrow-swap", "Ask another model…", () => this.resending.retry({ ...this.again(), pickModel: true }), "last"),
      iconButton("edit", "Edit and resend", () => this.resending.edit(this.again().prompt, turnId))));
  }

  private fail({ text, cause, provider }: TurnEvent): void {
    const fix = fixOfCause(cause) ?? "";
    const label = fixFor(fix)?.label;
    const buttons = h("div", "buttons",
      label && button(label, () => post({ type: "fix", fix, provider }), "primary"),
      button("Retry", () => {
        buttons.remove();
        this.resending.retry(this.again());
      }, label ? "secondary" : "primary"),
      button("Another model…", () => this.resending.retry({ ...this.again(), pickModel: true })),
      button("Edit prompt", () => this.resending.edit(this.again().prompt, this.start.turnId)));
    this.answer.append(h("div", { className: "note error", role: "alert" }, icon("error"), h("span", {}, text ?? "This turn failed.")), buttons);
  }

  /** Only the last turn gives way with one click, since all that follows a turn goes with it. */
  private again(): Sending {
    const { prompt, text = "", turnId } = this.start;
    return { prompt: prompt ?? { text }, replaces: this.element.nextElementSibling ? undefined : turnId };
  }
}

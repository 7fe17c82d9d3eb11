import type { ChatHeader } from "../src/messages";
import { describeUsage } from "../src/usage";
import { h, icon, iconButton } from "./dom";
import { draft, post } from "./host";
import { Suggest } from "./suggest";

/** The prompt box, with the attachment, the model, and Send and Stop. */
export class Composer {
  readonly input = h("textarea", { rows: 1, ariaLabel: "Prompt", placeholder: "Ask anything; @ for files, / for commands" });
  readonly suggest = new Suggest(this.input);
  private readonly attach = h("button", { className: "chip", hidden: true, onclick: () => this.setAttached(!this.attached) });
  private readonly model = h("button", { className: "chip model", title: "Choose a model", onclick: () => post({ type: "pickModel" }) });
  private readonly stop = iconButton("debug-stop", "Stop", () => post({ type: "stop" }));
  private readonly send = iconButton("send", "Send", () => this.submit());
  private readonly today = h("div", "meta");
  readonly element = h("footer", {},
    h("div", "composer", this.suggest.element, this.input, h("div", "bar", this.model, this.attach, h("span", "grow"), this.stop, this.send)),
    this.today);
  private attached = false;
  private context?: ChatHeader["context"];

  constructor(private readonly sent: () => void) {
    this.input.addEventListener("input", () => this.changed());
    this.input.addEventListener("keydown", (event) => {
      if (!event.isComposing && this.press(event)) event.preventDefault();
    });
    this.setText(draft.load());
  }

  setHeader({ model, today, context }: ChatHeader): void {
    this.model.hidden = !model;
    this.model.replaceChildren(h("span", {}, model), icon("chevron-down"));
    this.today.textContent = today?.requests ? `Today: ${describeUsage(today)}` : "";
    // A new selection is attached unless declined; a whole file only when asked for.
    const same = context?.label === this.context?.label;
    this.context = context;
    this.setAttached(same ? this.attached : context?.selection ?? false);
  }

  setRunning(running: boolean): void {
    this.stop.hidden = !running;
  }

  /** Gives back a prompt that could not be sent. */
  restore(text: string): void {
    this.setText([text, this.input.value].filter(Boolean).join("\n"));
  }

  private press({ key, shiftKey }: KeyboardEvent): boolean {
    if (shiftKey) return false;
    if (this.suggest.press(key)) return true;
    if (key === "Enter") this.submit();
    else if (key === "Escape" && !this.stop.hidden) post({ type: "stop" });
    else return false;
    return true;
  }

  private submit(): void {
    const text = this.input.value.trim();
    if (!text) return;
    post({ type: "send", text, attach: this.attached });
    this.setText("");
    this.setAttached(false);
    this.input.focus();
    this.sent();
  }

  private setAttached(attached: boolean): void {
    this.attached = attached;
    this.attach.hidden = !this.context;
    this.attach.ariaPressed = String(attached);
    this.attach.title = attached ? "Goes with the next prompt" : "Attach to the next prompt";
    this.attach.replaceChildren(icon(attached ? "check" : "add"), h("span", {}, this.context?.label));
  }

  private setText(text: string): void {
    this.input.value = text;
    this.changed();
  }

  private changed(): void {
    this.send.disabled = !this.input.value.trim();
    draft.save(this.input.value);
  }
}

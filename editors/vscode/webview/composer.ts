import type { ChatHeader, Prompt } from "../src/messages";
import { AttachmentChip } from "./attachment";
import { h, icon, iconButton } from "./dom";
import { post } from "./host";
import { Recall } from "./recall";
import { Suggest } from "./suggest";

/** The prompt box, with the attachment, the model, and Send and Stop. */
export class Composer {
  readonly input = h("textarea", { rows: 1, ariaLabel: "Prompt", placeholder: "Ask anything; @ for files, / for commands" });
  readonly suggest = new Suggest(this.input, () => this.submit());
  readonly attachment = new AttachmentChip();
  readonly recall = new Recall();
  private readonly model = h("button", { className: "chip model", title: "Choose a model", onclick: () => post({ type: "pickModel" }) });
  private readonly stop = iconButton("debug-stop", "Stop", () => post({ type: "stop" }));
  private readonly send = Object.assign(iconButton("send", "Send", () => this.submit()), { disabled: true });
  private readonly today = h("div", "meta");
  readonly element = h("footer", {},
    h("div", "composer", this.suggest.element, this.input, h("div", "bar", this.model, this.attachment.element, h("span", "grow"), this.stop, this.send)),
    this.today);
  /** The prompts that came back into the box, until the user changes it. */
  private returned: string[] = [];

  constructor(private readonly sent: () => void) {
    this.input.addEventListener("input", () => {
      this.returned = [];
      this.changed();
    });
    this.input.addEventListener("keydown", (event) => {
      if (!event.isComposing && this.press(event)) event.preventDefault();
    });
  }

  setHeader({ model, today, context }: ChatHeader): void {
    this.model.hidden = !model;
    this.model.replaceChildren(h("span", {}, model), icon("chevron-down"));
    this.today.textContent = today?.requests ? `Today: ${today.summary}` : "";
    this.attachment.follow(context);
  }

  setRunning(running: boolean): void {
    this.stop.hidden = !running;
  }

  /** Puts text before what is in the box. */
  prepend(text: string): void {
    if (!this.input.value.includes(text)) this.setText([text, this.input.value].filter(Boolean).join("\n\n"));
  }

  /** Takes back a prompt that got no answer, unless the user is writing the next. Its turn has it too. */
  takeBack({ text, attachment }: Prompt): void {
    if (this.input.value.trim() && this.returned.length === 0) return;
    if (attachment || this.returned.length === 0) this.attachment.set(attachment);
    this.setReturned([...this.returned, text]);
  }

  /** Sends a failed turn's prompt again, and takes its copy out of the box. */
  retry(prompt: Prompt): void {
    if (this.returned.includes(prompt.text)) {
      this.setReturned(this.returned.filter((text) => text !== prompt.text));
      this.attachment.set(undefined);
    }
    this.dispatch(prompt);
  }

  edit({ text, attachment }: Prompt): void {
    this.prepend(text);
    this.returned = [];
    this.attachment.set(attachment);
    this.input.focus();
  }

  private press({ key, shiftKey }: KeyboardEvent): boolean {
    if (shiftKey) return false;
    if (this.suggest.press(key)) return true;
    if (key === "ArrowUp" || key === "ArrowDown") return this.walk(key === "ArrowUp" ? -1 : 1);
    if (key === "Enter") this.submit();
    return key === "Enter";
  }

  /** Up and Down move the caret until it is at an end of the text. */
  private walk(step: -1 | 1): boolean {
    const { value, selectionStart, selectionEnd } = this.input;
    const atEnd = selectionStart === value.length;
    const free = step < 0 ? selectionEnd === 0 || (atEnd && this.recall.isShowing(value)) : atEnd;
    const text = free ? this.recall.move(step, value) : undefined;
    if (text === undefined) return false;
    this.returned = [];
    this.setText(text);
    return true;
  }

  private submit(): void {
    const text = this.input.value.trim();
    if (!text) return;
    this.dispatch({ text, attachment: this.attachment.attached });
    this.returned = [];
    this.setText(this.recall.end());
    this.attachment.set(undefined);
  }

  private dispatch(prompt: Prompt): void {
    post({ type: "send", prompt });
    this.input.focus();
    this.sent();
  }

  private setReturned(texts: string[]): void {
    this.returned = texts;
    this.setText(texts.join("\n\n"));
  }

  private setText(text: string): void {
    this.input.value = text;
    this.suggest.close();
    this.changed();
  }

  private changed(): void {
    const { value } = this.input;
    this.send.disabled = !value.trim();
    post({ type: "draft", text: [this.recall.isShowing(value) ? "" : value, this.recall.setAside].filter(Boolean).join("\n\n") });
  }
}

import type { ChatHeader, Prompt, Sending } from "../src/messages";
import { AttachmentChip, ExtraChips } from "./attachment";
import { button, h, icon, iconButton } from "./dom";
import { post } from "./host";
import { Recall } from "./recall";
import { Suggest } from "./suggest";
import { UsageLine } from "./usage";

/** The prompt box, with the attachments, the model, and Send, Steer and Stop. */
export class Composer {
  readonly input = h("textarea", { rows: 1, ariaLabel: "Prompt", placeholder: "Ask anything; @ for files, / for commands" });
  readonly suggest = new Suggest(this.input, () => this.submit());
  readonly attachment = new AttachmentChip();
  readonly extras = new ExtraChips();
  readonly recall = new Recall();
  readonly usage = new UsageLine();
  private readonly model = h("button", { className: "chip model", title: "Choose a model", onclick: () => post({ type: "pickModel" }) });
  private readonly stop = iconButton("stop-circle", "Stop", () => post({ type: "stop" }));
  private readonly send = Object.assign(iconButton("send", "Send", () => this.submit()), { disabled: true });
  private readonly attach = iconButton("attach", "Attach", () => post({ type: "attach" }), "attach");
  private readonly steer = Object.assign(button("Steer", () => this.submit(true), "chip steer"), { title: "Join the running turn (Ctrl+Enter). Enter queues the prompt." });
  private readonly editNote = h("div", { className: "note editing", hidden: true }, icon("edit"),
    h("span", {}, "Sending replaces the faded turns. The attachments stay. ", button("Cancel", () => this.setEditing(undefined), "link")));
  readonly element = h("footer", {}, this.editNote,
    h("div", "composer", this.suggest.element, this.extras.element, this.input,
      h("div", "bar", this.attach, this.model, this.attachment.element, h("span", "grow"), this.steer, this.stop, this.send)),
    this.usage.element);
  private running = false;
  /** The turn whose prompt is being edited. */
  private editing?: string;
  /** What that turn had attached. */
  private original: Omit<Prompt, "text"> = {};
  /** The prompts that came back into the box, until the user changes it. */
  private returned: string[] = [];

  constructor(private readonly sent: () => void, private readonly edited: (turnId: string | undefined) => void) {
    this.input.addEventListener("input", () => {
      this.returned = [];
      if (!this.input.value) this.setEditing(undefined);
      this.changed();
    });
    this.input.addEventListener("keydown", (event) => {
      if (!event.isComposing && this.press(event)) event.preventDefault();
    });
  }

  setHeader(header: ChatHeader): void {
    this.model.hidden = !header.model;
    this.model.replaceChildren(h("span", {}, header.model), icon("chevron-down"));
    this.usage.setHeader(header);
    this.attachment.follow(header.context);
  }

  setRunning(running: boolean): void {
    this.running = running;
    this.drawButtons();
  }

  /** Names the turn that the next prompt replaces, if any. */
  setEditing(turnId: string | undefined): void {
    this.editing = turnId;
    this.editNote.hidden = !turnId;
    this.edited(turnId);
    this.drawButtons();
  }

  /** Goes on editing only while the turn is still there. */
  keepEditing(exists: (turnId: string) => boolean): void {
    if (this.editing && !exists(this.editing)) this.setEditing(undefined);
  }

  /** Puts text before what is in the box. */
  prepend(text: string): void {
    if (!this.input.value.includes(text)) this.setText([text, this.input.value].filter(Boolean).join("\n\n"));
  }

  /** Takes back a prompt that got no answer, unless the user is writing the next. Its turn has it too. */
  takeBack({ text, attachment, extras }: Prompt): void {
    if (this.input.value.trim() && this.returned.length === 0) return;
    if (attachment || this.returned.length === 0) this.attachment.set(attachment);
    this.extras.add(extras);
    this.setReturned([...this.returned, text]);
  }

  /** Sends a turn's prompt again, and takes out of the box any copy that a failure left there. */
  retry(sending: Sending): void {
    if (this.resent(sending.prompt.text)) {
      this.attachment.set(undefined);
      this.extras.set([]);
    }
    this.dispatch(sending);
  }

  /** Takes a prompt that came back out of the box, and reports whether it was there. */
  resent(text: string): boolean {
    const found = this.returned.includes(text);
    if (found) this.setReturned(this.returned.filter((other) => other !== text));
    return found;
  }

  edit({ text, attachment, extras }: Prompt, turnId: string): void {
    this.prepend(text);
    this.returned = [];
    this.attachment.set(attachment);
    this.extras.add(extras);
    this.setEditing(turnId);
    this.original = { attachment, extras };
    this.input.focus();
  }

  private press({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
    if (shiftKey) return false;
    if (this.suggest.press(key)) return true;
    if (key === "ArrowUp" || key === "ArrowDown") return this.walk(key === "ArrowUp" ? -1 : 1);
    if (key === "Enter") this.submit(ctrlKey || metaKey);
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

  private submit(steer = false): void {
    const text = this.input.value.trim();
    if (!text) return;
    if (this.editing) this.dispatch({ prompt: { ...this.original, text }, replaces: this.editing });
    else this.dispatch({ prompt: { text, attachment: this.attachment.attached, extras: this.extras.attached }, steer: steer && this.running });
    this.returned = [];
    this.setEditing(undefined);
    this.setText(this.recall.end());
    this.attachment.set(undefined);
    this.extras.set([]);
  }

  private dispatch(sending: Sending): void {
    post({ type: "send", sending });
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

  private drawButtons(): void {
    this.send.disabled = !this.input.value.trim();
    this.stop.hidden = !this.running;
    this.steer.hidden = !this.running || this.send.disabled || this.editing !== undefined;
  }

  private changed(): void {
    const { value } = this.input;
    this.drawButtons();
    post({ type: "draft", text: [this.recall.isShowing(value) ? "" : value, this.recall.setAside].filter(Boolean).join("\n\n") });
  }
}

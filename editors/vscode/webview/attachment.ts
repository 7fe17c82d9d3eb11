import type { Attachment } from "../src/messages";
import { h, icon } from "./dom";

/** The chip that says what goes with the next prompt. A new selection does unless declined; a whole file only when asked for. */
export class AttachmentChip {
  readonly element = h("button", { className: "chip", hidden: true, onclick: () => this.show(this.shown, !this.on) });
  private context?: Attachment;
  private shown?: Attachment;
  private on = false;

  get attached(): Attachment | undefined {
    return this.on ? this.shown : undefined;
  }

  /** Follows the editor's file and selection. */
  follow(context: Attachment | undefined): void {
    if (JSON.stringify(context) === JSON.stringify(this.context)) return;
    this.context = context;
    this.offerAgain();
  }

  offerAgain(): void {
    this.show(this.context, this.context?.range !== undefined);
  }

  /** Shows what a prompt that came back had attached, or that nothing is attached. */
  set(attachment: Attachment | undefined): void {
    this.show(attachment ?? this.context, attachment !== undefined);
  }

  private show(attachment: Attachment | undefined, on: boolean): void {
    this.shown = attachment;
    this.on = on;
    this.element.hidden = !attachment;
    this.element.ariaPressed = String(on);
    this.element.title = on ? "Goes with the next prompt" : "Attach to the next prompt";
    this.element.replaceChildren(icon(on ? "check" : "add"), h("span", {}, attachment?.label));
  }
}

import type { Attachment } from "../src/messages";
import { h, icon } from "./dom";
import { iconOf } from "./prompt";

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

/** The folders, files and terminal text that the user has added to the next prompt. A click takes one off. */
export class ExtraChips {
  readonly element = h("div", "extras");
  private all: Attachment[] = [];

  get attached(): Attachment[] | undefined {
    return this.all.length > 0 ? this.all : undefined;
  }

  add(attachments: Attachment[] = []): void {
    this.set([...new Map([...this.all, ...attachments].map((each) => [JSON.stringify(each), each])).values()]);
  }

  set(attachments: Attachment[]): void {
    this.all = attachments;
    this.element.replaceChildren(...attachments.map((attachment) => {
      const { label, text = "" } = attachment;
      const onclick = (): void => this.set(this.all.filter((other) => other !== attachment));
      return h("button", { className: "chip", ariaLabel: `Remove ${label}`, title: text.slice(0, 500), onclick }, icon(iconOf(label)), h("span", {}, label), icon("close"));
    }));
  }
}

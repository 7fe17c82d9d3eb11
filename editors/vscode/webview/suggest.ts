import type { Suggestion } from "../src/protocol";
import { h } from "./dom";
import { post } from "./host";

/** Completes the `/command` or `@file` being typed. */
export class Suggest {
  readonly element = h("ul", { id: "suggestions", role: "listbox", ariaLabel: "Suggestions", hidden: true });
  private items: Suggestion[] = [];
  private index = 0;

  constructor(private readonly input: HTMLTextAreaElement) {
    input.setAttribute("aria-controls", this.element.id);
    input.ariaAutoComplete = "list";
    input.addEventListener("blur", () => this.show([]));
    input.addEventListener("input", () => {
      const word = this.word();
      if (word) post({ type: "suggest", word });
      else this.show([]);
    });
  }

  offer(word: string, items: Suggestion[]): void {
    if (word === this.word()) this.show(items);
  }

  /** Reports whether the list used the key. */
  press(key: string): boolean {
    const item = this.items[this.index];
    if (!item || !this.word()) return false;
    if (key === "Enter" && item.insertText.trim() === this.word()) {
      this.show([]);
      return false;
    }
    if (key === "Enter" || key === "Tab") this.accept(item);
    else if (key === "Escape") this.show([]);
    else if (key === "ArrowDown") this.show(this.items, (this.index + 1) % this.items.length);
    else if (key === "ArrowUp") this.show(this.items, (this.index || this.items.length) - 1);
    else return false;
    return true;
  }

  private word(): string {
    return /^\/\S*$|(?<=^|\s)@\S*$/.exec(this.input.value.slice(0, this.input.selectionStart))?.[0] ?? "";
  }

  private accept({ insertText }: Suggestion): void {
    const end = this.input.selectionStart;
    this.input.setRangeText(/[/ ]$/.test(insertText) ? insertText : `${insertText} `, end - this.word().length, end, "end");
    this.show([]);
    this.input.dispatchEvent(new Event("input"));
  }

  private show(items: Suggestion[], index = 0): void {
    this.items = items;
    this.index = index;
    this.element.hidden = items.length === 0;
    this.element.replaceChildren(...items.map((item, at) => h("li", {
      id: `suggestion-${at}`,
      role: "option",
      ariaSelected: String(at === index),
      onmousedown: (event) => {
        event.preventDefault();
        this.accept(item);
      },
    }, item.label, h("span", "muted", item.detail))));
    const selected = this.element.children[index];
    selected?.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", selected?.id ?? "");
  }
}

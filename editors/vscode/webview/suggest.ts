import type { Suggestion } from "../src/wire";
import { h } from "./dom";
import { post } from "./host";

/** Completes the `/command` or `@file` being typed. */
export class Suggest {
  readonly element = h("ul", { id: "suggestions", role: "listbox", ariaLabel: "Suggestions", hidden: true });
  private items: Suggestion[] = [];
  private index = 0;
  /** The word that the server was last asked about, and the one that `items` are for. */
  private asked = "";
  private listed = "";
  /** Enter or Tab, pressed while the list was that of an older word. It acts on the new list. */
  private earlyKey?: string;

  constructor(private readonly input: HTMLTextAreaElement, private readonly submit: () => void) {
    input.setAttribute("aria-controls", this.element.id);
    input.ariaAutoComplete = "list";
    input.addEventListener("blur", () => this.close());
    input.addEventListener("selectionchange", () => this.word() !== this.asked && this.close());
    input.addEventListener("input", () => {
      this.earlyKey = undefined;
      this.asked = this.word();
      if (this.asked) post({ type: "suggest", word: this.asked });
      else this.close();
    });
  }

  offer(word: string, items: Suggestion[]): void {
    if (word !== this.asked) return;
    const key = this.earlyKey;
    this.earlyKey = undefined;
    this.listed = word;
    this.show(items, Math.max(0, items.findIndex(({ insertText }) => insertText.trim() === word)));
    if (key && !this.press(key) && key === "Enter") this.submit();
  }

  close(): void {
    this.asked = "";
    this.earlyKey = undefined;
    this.show([]);
  }

  /** Reports whether the list used the key. */
  press(key: string): boolean {
    const item = this.items[this.index];
    if (!item || this.word() !== this.asked) return false;
    if (key === "Escape") this.close();
    else if (key === "ArrowDown") this.show(this.items, (this.index + 1) % this.items.length);
    else if (key === "ArrowUp") this.show(this.items, (this.index || this.items.length) - 1);
    else if (key !== "Enter" && key !== "Tab") return false;
    else if (this.listed !== this.asked) this.earlyKey = key;
    else if (key === "Enter" && item.insertText.trim() === this.asked) return false;
    else this.accept(item);
    return true;
  }

  private word(): string {
    return /^\/\S*$|(?<=^|\s)@\S*$/.exec(this.input.value.slice(0, this.input.selectionStart))?.[0] ?? "";
  }

  private accept({ insertText }: Suggestion): void {
    const end = this.input.selectionStart;
    this.input.setRangeText(/[/: ]$/.test(insertText) ? insertText : `${insertText} `, end - this.word().length, end, "end");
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
        if (this.listed === this.asked) this.accept(item);
      },
    }, item.label, h("span", "muted", item.detail))));
    const selected = this.element.children[index];
    selected?.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", selected?.id ?? "");
  }
}

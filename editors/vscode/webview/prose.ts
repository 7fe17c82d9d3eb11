import { arrange, h } from "./dom";
import { markdown } from "./markdown";

/** A stretch of Markdown that grows. */
export class Prose {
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

/** Walks through earlier prompts as a shell does. What was typed in the box, or into an earlier prompt, is kept on the way. */
export class Recall {
  earlier: string[] = [];
  /** While the user walks: the earlier prompts, and last what the box held. */
  private texts: string[] = [];
  private index = 0;

  /** What the box held before the walk, if there is one. */
  get setAside(): string | undefined {
    return this.index < this.texts.length - 1 ? this.texts.at(-1) : undefined;
  }

  isShowing(text: string): boolean {
    return this.setAside !== undefined && this.texts[this.index] === text;
  }

  /** Returns the text that takes the place of `current`, or nothing at either end. */
  move(step: -1 | 1, current: string): string | undefined {
    if (this.setAside === undefined) {
      this.texts = [...this.earlier.filter((text) => text !== current), current];
      this.index = this.texts.length - 1;
    }
    const next = this.texts[this.index + step];
    if (next === undefined) return undefined;
    this.texts[this.index] = current;
    this.index += step;
    return next;
  }

  /** Ends the walk, and returns what was set aside. */
  end(): string {
    const text = this.setAside ?? "";
    this.texts = [];
    return text;
  }
}

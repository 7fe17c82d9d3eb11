// The second rule: nothing that has just appeared takes a click or a key meant for
// something else. The webviews share this file, so it imports nothing.

/** The usual limit of a double click, and too short to have read anything new. */
export const settleMs = 500;

/** Controls that take no press for a moment, because they have just appeared, moved or been pressed. */
export class Presses<Control> {
  private readonly held = new Map<Control, ReturnType<typeof setTimeout>>();

  constructor(private readonly changed: (control: Control, held: boolean) => void = () => undefined) {}

  hold(control: Control, ms = settleMs): void {
    clearTimeout(this.held.get(control));
    this.held.set(control, setTimeout(() => {
      this.held.delete(control);
      this.changed(control, false);
    }, ms));
    this.changed(control, true);
  }

  isHeld(control: Control): boolean {
    return this.held.has(control);
  }

  /** Reports whether a press counts. A double click or a key held down counts once. */
  take(control: Control): boolean {
    const counts = !this.isHeld(control);
    this.hold(control);
    return counts;
  }
}

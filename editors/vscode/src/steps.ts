import type * as vscode from "vscode";
import { askConsent } from "./consent";
import { asking, askText, holdKeyboard, mayTakeKeyboard, offer, pick, releaseKeyboard } from "./rules/keyboard";
import { withoutIcons } from "./text";
import type { Field, Question } from "./wire";

/** How much of a message fits in a quick pick's box, which cuts the rest off. */
const maxPlaceholder = 80;

/** Asks the steps of a command that the user ran, such as `connect`. */
export class Steps {
  /** How many commands are running that may ask another step. */
  private running = 0;

  constructor(private readonly context: vscode.ExtensionContext) {}

  /** Runs a command of the server's that asks its steps before it answers. `wait` names slow work that comes before the first. */
  async during<T>(command: () => Promise<T>, wait?: string): Promise<T> {
    this.running++;
    if (wait) holdKeyboard(wait);
    try {
      return await asking(command);
    } finally {
      this.running--;
      await releaseKeyboard();
    }
  }

  /** Resolves to the field's value, or to undefined if the user gives up. */
  async ask({ title = "Reasonix LS", message = "" }: Question, field: Field, token: vscode.CancellationToken): Promise<unknown> {
    const wanted = mayTakeKeyboard() || (await offer("Information", `Reasonix LS waits for you: ${title}`, "Continue"));
    if (!wanted || token.isCancellationRequested) return undefined;
    if (field.kind === "confirm") return askConsent(this.context, { title, message }, token);
    const step = { title, token, wary: true, more: this.running > 0 };
    let value;
    if (field.kind === "select") {
      const items = (field.options ?? []).map((option) => ({ option, label: withoutIcons(option) }));
      const words = message.length > maxPlaceholder ? { title: `${title}: ${message}` } : { placeholder: message };
      value = (await pick(items, { ...step, ...words }))?.option;
    } else {
      const typed = typeof field.default === "string" ? field.default : "";
      value = await askText({ ...step, prompt: message, value: typed, password: field.secret, optional: !field.required, check: () => undefined });
    }
    if (value !== undefined && this.running > 0) holdKeyboard(title);
    return value;
  }
}

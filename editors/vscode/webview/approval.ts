import type { Choice, Question } from "../src/wire";
import { h, icon } from "./dom";
import { marked } from "./marked";

export function approvalCard({ title, message, approval }: Question, choose: (choice: Choice) => void): HTMLElement {
  const unsaved = approval?.unsaved?.map((uri) => decodeURIComponent(uri.replace(/.*\//, ""))) ?? [];
  const choices = approval?.choices ?? [];
  const buttons = (lasting: boolean): HTMLElement[] => choices.filter(({ id }) => id.startsWith("always") === lasting).map((choice) => {
    const className = choice === choices[0] ? "primary" : "secondary";
    // A long rule repeats the command, which it would push out of view.
    return h("button", { type: "button", className, title: lasting ? choice.label : "", onclick: () => choose(choice) }, h("span", {}, choice.label));
  });
  return h("section", { className: "approval", role: "alertdialog", ariaLabel: "Approval" },
    h("h3", {}, icon("shield"), title ?? approval?.tool),
    h("pre", {}, ...marked(approval?.detail ?? message ?? "")),
    unsaved.length > 0 && h("p", "muted", `It would not see the unsaved edits in ${unsaved.join(", ")}.`),
    h("div", "buttons", ...buttons(false)),
    h("div", "buttons lasting", ...buttons(true)));
}

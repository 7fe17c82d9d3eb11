import type { Choice, Question } from "../src/wire";
import { button, h, icon } from "./dom";

/** Characters that are drawn as nothing or as a space, and blanks that would make a line look continued. */
const invisible = /((?![ \t\n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\ufffd]|(?<=\\)[ \t](?=[ \t]*\n))/u;

export function approvalCard({ title, message, approval }: Question, choose: (choice: Choice) => void): HTMLElement {
  const unsaved = approval?.unsaved?.map((uri) => decodeURIComponent(uri.replace(/.*\//, ""))) ?? [];
  const choices = (approval?.choices ?? []).map((choice, index) => button(choice.label, () => choose(choice), index === 0 ? "primary" : "secondary"));
  return h("section", { className: "approval", role: "alertdialog", ariaLabel: "Approval" },
    h("h3", {}, icon("shield"), title ?? approval?.tool),
    h("pre", {}, ...marked(approval?.detail ?? message ?? "")),
    unsaved.length > 0 && h("p", "muted", `It would not see the unsaved edits in ${unsaved.join(", ")}.`),
    h("div", "buttons", ...choices));
}

/** The text with its real lines and letters, and a badge for each character that can't be seen. */
function marked(text: string): (string | HTMLElement)[] {
  return text.split(invisible).map((part, index) =>
    (index % 2 === 0 ? part : h("mark", {}, `U+${part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`)));
}

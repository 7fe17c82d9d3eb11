import type { FormPanel } from "../src/messages";
import type { Field, Values } from "../src/wire";
import { button, h, icon } from "./dom";
import { post } from "./host";

interface Control { element: HTMLElement; value: () => unknown }

/** A form's card. It is never rebuilt, so that what happens to the form doesn't disturb someone typing in it. */
export class FormCard {
  readonly element: HTMLElement;
  private readonly note = h("div", { className: "note error", role: "alert" });
  private readonly open: HTMLElement;
  private readonly dismiss: HTMLElement;

  constructor({ key, plugin, form: { title = plugin, message, fields }, values }: FormPanel) {
    const answer = (given?: Values): void => post({ type: "submit", key, values: given });
    const [only] = fields.length === 1 ? fields : [];
    const yesOrNo = only?.kind === "confirm";
    const controls = yesOrNo ? [] : fields.map((field) => ({
      key: field.key,
      secret: field.secret,
      // The key of a lone field is only the protocol's name for the answer.
      ...control(field, field.label ?? (only ? "" : field.key), values ? values[field.key] : field.default, message ?? title),
    }));
    const read = (which = controls): Values => Object.fromEntries(which.map((each) => [each.key, each.value()]));
    this.open = yesOrNo
      ? h("div", "buttons", button("Yes", () => answer({ [only.key]: true }), "primary"), button("No", () => answer({ [only.key]: false })))
      : h("div", "buttons", h("button", { type: "submit", className: "primary" }, "Submit"), button("Cancel", () => answer()));
    this.dismiss = h("div", "buttons", button("Dismiss", () => answer()));
    const texts = [...new Set([message, yesOrNo && only.label])].map((text) => text && h("p", "plain", text));
    const form = h("form", { oninput: () => post({ type: "typed", key, values: read(controls.filter(({ secret }) => !secret)) }) },
      ...texts, ...controls.map((each) => each.element), this.note, this.open, this.dismiss);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.open.hidden) answer(read());
    });
    this.element = h("section", { className: "card", ariaLabel: title }, h("div", "bar", h("h3", "grow", title), h("span", "muted", plugin)), form);
  }

  update({ note, closed }: FormPanel): void {
    this.element.classList.toggle("asking", !closed);
    this.open.hidden = closed;
    this.dismiss.hidden = !closed;
    this.note.hidden = !note;
    if (!note || note === this.note.textContent) return;
    this.note.replaceChildren(icon("warning"), h("span", {}, note));
    this.note.scrollIntoView({ block: "nearest" });
  }
}

function control({ kind, options = [], required = false, secret }: Field, label: string, initial: unknown, question: string): Control {
  const caption = label !== "" && h("span", required ? "required" : "", label);
  const ariaLabel = label || question;
  const chosen: unknown[] = [initial].flat();
  if (kind === "confirm" && !required) {
    const box = h("input", { type: "checkbox", checked: initial === true });
    return { element: h("label", "check", box, label), value: () => box.checked };
  }
  if (kind === "multiselect") {
    const boxes = options.map((value) => h("input", { type: "checkbox", value, checked: chosen.includes(value) }));
    const value = (): string[] => boxes.filter((box) => box.checked).map((box) => box.value);
    const validate = (): void => boxes[0]?.setCustomValidity(required && value().length === 0 ? "Choose at least one." : "");
    validate();
    const labels = boxes.map((box) => h("label", "check", box, box.value));
    return { element: h("fieldset", { onchange: validate, ariaLabel }, h("legend", {}, caption), ...labels), value };
  }
  if (kind === "select" || kind === "confirm") {
    const choices: [string, unknown][] = kind === "confirm" ? [["Yes", true], ["No", false]] : options.map((option) => [option, option]);
    const select = h("select", { required, ariaLabel }, h("option"), ...choices.map(([text, value]) => h("option", { selected: chosen.includes(value) }, text)));
    return { element: h("label", "field", caption, select), value: () => choices[select.selectedIndex - 1]?.[1] };
  }
  const input = h("input", { type: secret ? "password" : "text", ariaLabel, value: typeof initial === "string" ? initial : "" });
  const validate = (): void => input.setCustomValidity(required && !input.value.trim() ? "An answer is required." : "");
  input.addEventListener("input", validate);
  validate();
  return { element: h("label", "field", caption, input), value: () => input.value };
}

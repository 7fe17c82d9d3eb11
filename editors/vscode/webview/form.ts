import type { Field, Form, Values } from "../src/protocol";
import { button, h } from "./dom";

interface Control { element: HTMLElement; value: () => unknown }

/** Draws a form. `answer` gets its values, or none if the user cancels. */
export function form({ message, fields }: Form, answer: (values?: Values) => void): HTMLElement {
  const controls = fields.map((field) => ({ key: field.key, ...control(field) }));
  const submit = (): void => {
    if (element.reportValidity()) answer(Object.fromEntries(controls.map(({ key, value }) => [key, value()])));
  };
  const element = h("form", {},
    message && h("p", "plain", message),
    ...controls.map((each) => each.element),
    h("div", "buttons", h("button", { type: "submit", className: "primary" }, "Submit"), button("Cancel", () => answer())));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

function control(field: Field): Control {
  const { kind, options = [], required = false } = field;
  const label = field.label ?? field.key;
  const caption = h("span", required ? "required" : "", label);
  const defaults: unknown[] = [field.default].flat();
  if (kind === "confirm") {
    const box = h("input", { type: "checkbox", checked: field.default === true });
    return { element: h("label", "check", box, label), value: () => box.checked };
  }
  if (kind === "multiselect") {
    const boxes = options.map((value) => h("input", { type: "checkbox", value, checked: defaults.includes(value) }));
    const value = (): string[] => boxes.filter((box) => box.checked).map((box) => box.value);
    const validate = (): void => boxes[0]?.setCustomValidity(required && value().length === 0 ? "Choose at least one." : "");
    validate();
    return { element: h("fieldset", { onchange: validate }, h("legend", {}, caption), ...boxes.map((box) => h("label", "check", box, box.value))), value };
  }
  if (kind === "select") {
    const choices = ["", ...options].map((value) => h("option", { value, selected: defaults.includes(value) }, value));
    const select = h("select", { required }, ...choices);
    return { element: h("label", "field", caption, select), value: () => select.value || undefined };
  }
  const input = h("input", { type: "text", required, value: typeof field.default === "string" ? field.default : "" });
  return { element: h("label", "field", caption, input), value: () => input.value };
}

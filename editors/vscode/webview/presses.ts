// Applies the rule of src/rules/presses.ts to every button of a page.

import { Presses } from "../src/rules/presses";

/** A button that is redrawn with the same id and label is the same control. */
type Control = string | HTMLElement;

/** The buttons that decide something. */
const deciding = "button.primary, button.secondary, button.decides";
const presses = new Presses<Control>((_, held) => held || queueMicrotask(check));
let places = new Map<Control, string>();

export function guardPresses(): void {
  // A move must be seen as it happens. One that is first found by a click would swallow it, however late that came.
  new MutationObserver(check).observe(document.body, { childList: true, subtree: true, attributeFilter: ["hidden", "open"] });
  const resizes = new ResizeObserver(check);
  for (const part of [document.body, ...document.body.children]) resizes.observe(part);
  document.addEventListener("click", (event) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (!button) return;
    check();
    // `detail` counts the clicks at one spot, whatever was under each. It is 0 for a key.
    if (event.detail > 1 || presses.isHeld(controlOf(button))) swallow(event);
    else if (event.detail === 0) presses.hold("key");
  }, true);
  // A second click would take the keyboard from where the first one sent it.
  document.addEventListener("mousedown", (event) => {
    if (event.detail > 1 && event.target instanceof Element && event.target.closest("button")) event.preventDefault();
  }, true);
  // A key that pressed a button, and comes again, finds the keyboard elsewhere.
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || !(event.repeat || presses.isHeld("key"))) return;
    swallow(event);
  }, true);
}

/** Holds each button that is new or has moved, and shows which are held. */
function check(): void {
  const before = places;
  places = new Map();
  for (const button of document.querySelectorAll<HTMLElement>(deciding)) {
    const control = controlOf(button);
    places.set(control, placeOf(button));
    if (before.get(control) !== places.get(control)) presses.hold(control);
    button.ariaDisabled = presses.isHeld(control) ? "true" : null;
  }
}

function controlOf(button: HTMLElement): Control {
  return button.id ? `${button.id} ${button.textContent}` : button;
}

/** Where a button is, whatever has been scrolled. */
function placeOf({ offsetLeft, offsetTop }: HTMLElement): string {
  return `${offsetLeft} ${offsetTop}`;
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

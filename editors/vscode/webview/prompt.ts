// A prompt in the transcript.

import type { ChatEvent } from "../src/messages";
import { h, icon } from "./dom";

/** The bubble of a `start` or `steer` event, and what was attached to it. */
export function promptRows({ text, prompt, attached = [] }: ChatEvent): HTMLElement[] {
  const own = [prompt?.attachment ?? [], prompt?.extras ?? []].flat().map(({ label }) => label);
  const names = own.length > 0 ? own : attached;
  const chips = names.map((name) => h("span", "chip", icon(iconOf(name)), h("span", {}, name)));
  return [h("div", "prompt", text), ...(chips.length > 0 ? [h("div", "attached", ...chips)] : [])];
}

/** A prompt that waits for the running turn's next model call. */
export function steeringRow(text: string): HTMLElement {
  return h("div", "steering", h("div", "prompt", text), h("div", "meta", icon("watch"), "Joins the running turn at its next step"));
}

export function iconOf(name: string): string {
  return name.endsWith("/") ? "folder" : /^terminal (output|selection)$/.test(name) ? "terminal" : "file";
}

// The rows above the prompt box.

import type { Elsewhere } from "../src/messages";
import { button, h, icon } from "./dom";
import { post } from "./host";

export function elsewhereRow({ conversationId, title, waiting }: Elsewhere): HTMLElement {
  return h("div", { className: "bar", role: "group", ariaLabel: "Another conversation" },
    icon(waiting ? "shield" : "loading codicon-modifier-spin"),
    button(waiting ? `Needs approval: ${title}` : title, () => post({ type: "open", conversationId }), "link grow"),
    button("Stop", () => post({ type: "stop", conversationId })));
}

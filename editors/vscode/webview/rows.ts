// The rows above the prompt box.

import type { Elsewhere, ProposalRow } from "../src/messages";
import { button, h, icon } from "./dom";
import { post } from "./host";

export function proposalRow({ proposalId, name }: ProposalRow): HTMLElement {
  const act = (verb: "review" | "accept" | "reject") => (): void => post({ type: "proposal", proposalId, do: verb });
  return h("div", { className: "bar", role: "group", ariaLabel: name },
    icon("diff"), button(name, act("review"), "link grow"), button("Accept", act("accept"), "primary"), button("Reject", act("reject")));
}

export interface ChangeSet { setId: string; files: number }

/** The change sets that have more than one file pending. */
export function setsOf(proposals: ProposalRow[]): ChangeSet[] {
  const ids = new Set(proposals.flatMap(({ setId }) => setId ?? []));
  return [...ids].map((setId) => ({ setId, files: proposals.filter((each) => each.setId === setId).length })).filter(({ files }) => files > 1);
}

export function setRow({ setId, files }: ChangeSet): HTMLElement {
  const act = (verb: "accept" | "reject") => (): void => post({ type: "set", setId, do: verb });
  return h("div", "bar", icon("diff-multiple"), h("span", "grow", `${files} files`), button("Accept all", act("accept"), "primary"), button("Reject all", act("reject")));
}

export function elsewhereRow({ conversationId, title, waiting }: Elsewhere): HTMLElement {
  return h("div", { className: "bar", role: "group", ariaLabel: "Another conversation" },
    icon(waiting ? "shield" : "loading codicon-modifier-spin"),
    button(waiting ? `Needs approval: ${title}` : title, () => post({ type: "open", conversationId }), "link grow"),
    button("Stop", () => post({ type: "stop", conversationId })));
}

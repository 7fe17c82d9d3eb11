// The rows above the prompt box.

import type { Elsewhere, ProposalRow } from "../src/messages";
import { button, h, icon } from "./dom";
import { post } from "./host";

export function proposalRow({ proposalId, name, warnings }: ProposalRow): HTMLElement {
  const act = (verb: "review" | "accept" | "reject") => (): void => post({ type: "proposal", proposalId, do: verb });
  return h("div", { role: "group", ariaLabel: name },
    h("div", "bar", icon("diff"), button(name, act("review"), "link grow"), button("Accept", act("accept"), "primary"), button("Reject", act("reject"))),
    ...warnings.map((warning) => h("div", "note", icon("warning"), h("span", {}, warning))));
}

export interface ChangeSet { setId: string; files: number; inChat: boolean }

/** The change sets that can be decided in a way that their files' own rows don't offer. */
export function setsOf(proposals: ProposalRow[]): ChangeSet[] {
  const sets = new Map<string, ChangeSet>();
  for (const { setId, inChat } of proposals) sets.set(setId, { setId, inChat, files: (sets.get(setId)?.files ?? 0) + 1 });
  return [...sets.values()].filter(({ files, inChat }) => files > 1 || inChat);
}

export function setRow({ setId, files, inChat }: ChangeSet): HTMLElement {
  const act = (verb: "accept" | "acceptRest" | "reject") => (): void => post({ type: "set", setId, do: verb });
  return h("div", "buttons",
    files > 1 && button("Accept all", act("accept"), "primary"),
    inChat && button("Accept the rest of this turn", act("acceptRest")),
    files > 1 && button("Reject all", act("reject")));
}

export function elsewhereRow({ conversationId, title, waiting }: Elsewhere): HTMLElement {
  return h("div", { className: "bar", role: "group", ariaLabel: "Another conversation" },
    icon(waiting ? "shield" : "loading codicon-modifier-spin"),
    button(waiting ? `Needs approval: ${title}` : title, () => post({ type: "open", conversationId }), "link grow"),
    button("Stop", () => post({ type: "stop", conversationId })));
}

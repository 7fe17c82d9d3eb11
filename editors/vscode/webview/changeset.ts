// A change set that awaits review, above the prompt box.

import type { HunkRow, ProposalRow, SetRow, SetVerb, Verb } from "../src/messages";
import { button, h, icon, iconButton } from "./dom";
import { counts, fileLine, filesHeading } from "./files";
import { post } from "./host";
import { inOrder } from "./marked";

/** The proposals whose hunks are listed. */
const unfolded = new Set<string>();

export function changeSet({ setId, inChat, files }: SetRow): HTMLElement {
  const act = (verb: SetVerb) => (): void => post({ type: "set", setId, do: verb });
  const several = files.length > 1;
  return h("section", { className: "files pending", ariaLabel: "Changes to review" },
    several && filesHeading(files, "to review", act("review")),
    h("div", "list", ...files.map((file) => fileRows(file, several))),
    h("div", "buttons",
      button(several ? "Accept all" : "Accept", act("accept"), "primary"),
      button(several ? "Reject all" : "Reject", act("reject")),
      inChat && button("Accept the rest of this turn", act("acceptRest")),
      inChat && button("Reject with a reason…", act("rejectWithReason"))));
}

function fileRows(file: ProposalRow, decidable: boolean): HTMLElement {
  const { proposalId, name, warnings, hunks } = file;
  const line = fileLine(file, () => post({ type: "proposal", proposalId, do: "review" }));
  const list = h("div", { hidden: !unfolded.has(proposalId) }, ...hunks.map((hunk) => hunkLine(proposalId, hunk)));
  const fold = iconButton("chevron-right", `${hunks.length} changes in ${name}`, () => {
    if (!unfolded.delete(proposalId)) unfolded.add(proposalId);
    list.hidden = !unfolded.has(proposalId);
    fold.ariaExpanded = String(!list.hidden);
  });
  fold.ariaExpanded = String(!list.hidden);
  if (hunks.length > 0) line.querySelector(".counts")?.before(fold);
  if (decidable) line.append(...decisions(name, proposalId));
  return h("div", { role: "group", ariaLabel: name }, line, list, ...warnings.map((warning) => h("div", "note", icon("warning"), h("span", {}, warning))));
}

function hunkLine(proposalId: string, hunk: HunkRow): HTMLElement {
  const { hunkId, line, preview } = hunk;
  const open = (): void => post({ type: "proposal", proposalId, hunkId, do: "review" });
  return h("div", "bar hunk",
    h("button", { type: "button", className: "name grow", onclick: open }, h("span", "muted line", `${line}`), h("code", {}, ...inOrder(preview))),
    counts(hunk), ...decisions(`the change at line ${line}`, proposalId, hunkId));
}

function decisions(what: string, proposalId: string, hunkId?: string): HTMLElement[] {
  const act = (verb: Verb) => (): void => post({ type: "proposal", proposalId, hunkId, do: verb });
  return [iconButton("check", `Accept ${what}`, act("accept"), "decides"), iconButton("close", `Reject ${what}`, act("reject"), "decides")];
}

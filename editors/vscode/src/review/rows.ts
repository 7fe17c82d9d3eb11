import type { HunkRow, ProposalRow, SetRow } from "../messages";
import type { Proposal } from "../wire";

const maxPreview = 120;

/** The pending sets as the chat lists them. `chatTurns` has the turns that may propose more. */
export function setRows(proposals: Proposal[], chatTurns: Set<string>): SetRow[] {
  const sets = new Map<string, SetRow>();
  for (const proposal of proposals) {
    const { setId, turnId = "" } = proposal;
    const set = sets.get(setId) ?? { setId, inChat: chatTurns.has(turnId), files: [] };
    set.files.push(fileRow(proposal));
    sets.set(setId, set);
  }
  return [...sets.values()];
}

function fileRow(proposal: Proposal): ProposalRow {
  const { proposalId, uri, name, change, fromName, added, removed, warnings = [] } = proposal;
  return { proposalId, uri, name, change, fromName, added, removed, warnings, hunks: hunkRows(proposal) };
}

/** A file's only hunk is decided with the file. */
function hunkRows({ hunks = [], original = "", proposed = "" }: Proposal): HunkRow[] {
  if (hunks.length < 2) return [];
  const [before, after] = [original.split(/\r\n?|\n/), proposed.split(/\r\n?|\n/)];
  return hunks.map(({ hunkId, original: old, proposed: now }) => {
    const lines = now.end > now.start ? after.slice(now.start, now.end) : before.slice(old.start, old.end);
    const preview = (lines.find((line) => line.trim()) ?? "").trim().slice(0, maxPreview);
    return { hunkId, line: now.start + 1, preview, added: now.end - now.start, removed: old.end - old.start };
  });
}

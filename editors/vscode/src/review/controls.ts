import * as vscode from "vscode";
import type { Verb } from "../messages";
import { moveCursor, nextInDiffs } from "../rules/keyboard";
import { Presses, settleMs } from "../rules/presses";
import { reporting } from "../text";
import type { Proposal } from "../wire";
import { Diffs } from "./diffs";
import { hunkAfterCursor, hunkAtCursor, lineOf } from "./hunks";
import type { Review } from "./review";

/** How long the keys of Accept and Reject are held while a decided diff has yet to close. */
const closeLimitMs = 10_000;

/** What the keys and buttons of the diff editors do. */
export class DiffControls {
  private readonly diffs: Diffs;
  /**
   * package.json reads both as context keys. While `diffIsNew`, Accept and Reject are disabled.
   * While `justDecided`, their keys do nothing in any editor, since the diff has gone from under them.
   */
  private readonly presses = new Presses<"diffIsNew" | "justDecided">((name, held) => setContext(name, held));

  constructor(context: vscode.ExtensionContext, private readonly review: Review) {
    this.diffs = new Diffs(review.sides, () => review.list(), () => this.presses.hold("diffIsNew"));
    const update = (): void => {
      setContext("reviewing", review.list().length > 0);
      void reporting(() => this.diffs.update());
    };
    context.subscriptions.push(
      review.onChange(update),
      vscode.window.tabGroups.onDidChangeTabs(() => setContext("setInFront", this.diffs.setInFront() !== undefined)),
    );
    update();
  }

  /** Gives the keyboard to the diff of a set: by default the one in front, or the first. */
  async focusSet(setId = this.setIdInFront()): Promise<void> {
    const [first, ...more] = this.review.list(setId);
    if (!first) throw new Error("No edit awaits review.");
    if (more.length === 0) return this.diffs.focus(first);
    await this.openSet([first, ...more]);
  }

  /** Gives the keyboard to a file's diff, at a hunk: by default the first. */
  async focusFile(proposalId: string, hunkId?: string): Promise<void> {
    const proposal = this.review.get(proposalId);
    if (!proposal) return;
    await this.diffs.focus(proposal);
    const hunk = proposal.hunks?.find((each) => !hunkId || each.hunkId === hunkId);
    const cursor = this.cursor();
    if (hunk && cursor?.proposal === proposal) moveCursor(cursor.editor, lineOf(cursor.editor, hunk));
  }

  /** Goes to the next hunk, and from a file's last to the next file. */
  async next(): Promise<void> {
    if (this.diffs.setInFront()?.group.isActive && (await nextInDiffs())) return;
    const cursor = this.cursor();
    const hunk = cursor && hunkAfterCursor(cursor.editor, cursor.proposal);
    if (cursor && hunk) return moveCursor(cursor.editor, lineOf(cursor.editor, hunk));
    const all = this.review.list();
    const next = all[(all.findIndex((proposal) => proposal === cursor?.proposal) + 1) % all.length];
    if (next) await this.focusFile(next.proposalId);
  }

  /** Decides the file whose button passed `clicked`, or else the one in front, or the latest proposal. */
  async decideFile(verb: Verb, clicked: unknown): Promise<void> {
    const side = clicked instanceof vscode.Uri ? clicked : this.diffs.inFront();
    const proposal = side || this.diffs.setInFront() ? this.review.sides.proposalAt(side) : this.review.list().at(-1);
    if (proposal) await this.deciding(clicked, () => this.review.decide(verb, proposal.proposalId));
    else this.presses.hold("justDecided", 2 * settleMs);
  }

  /** Decides the hunk that has the cursor. From anywhere else, it only goes to one. */
  async decideHunk(verb: Verb): Promise<void> {
    const cursor = this.cursor();
    if (!cursor) return this.next();
    const { editor, proposal } = cursor;
    if (!proposal.hunks?.length) return this.decideFile(verb, undefined);
    if (this.review.sides.correction(proposal) !== undefined) throw new Error(`You have corrected ${proposal.name}, so accept or reject it as a whole.`);
    const hunk = hunkAtCursor(editor, proposal);
    if (!hunk) return this.next();
    await this.deciding(undefined, () => this.review.decide(verb, proposal.proposalId, hunk.hunkId));
  }

  async decideSet(verb: Verb | "rejectWithReason", clicked: unknown): Promise<void> {
    const setId = this.review.sides.proposalAt(clicked instanceof vscode.Uri ? clicked : undefined)?.setId ?? this.setIdInFront();
    if (!setId) return;
    if (verb === "rejectWithReason") return this.review.rejectWithReason(setId);
    await this.deciding(clicked, () => (verb === "accept" ? this.review.acceptSet(setId) : this.review.rejectSet(setId)));
  }

  /** Takes a key of Accept or Reject that was pressed again or held down. */
  ignoreKey(): void {
    this.presses.hold(this.presses.isHeld("diffIsNew") ? "diffIsNew" : "justDecided");
  }

  private async deciding(clicked: unknown, decide: () => Promise<void>): Promise<void> {
    const early = this.presses.isHeld("diffIsNew");
    this.presses.hold("justDecided", 2 * settleMs);
    if (early) return;
    // The diff stays for the second half of a double click, which would hit the next editor's button.
    if (clicked instanceof vscode.Uri) this.diffs.freeze(settleMs);
    const before = this.diffs.listInSet().length;
    this.presses.hold("justDecided", closeLimitMs);
    try {
      await decide();
      await this.diffs.update();
    } finally {
      this.presses.hold("justDecided", 2 * settleMs);
    }
    // A multi-file diff can't lose a file, so it opens again for a user who is still in it.
    const left = this.diffs.listInSet();
    if (left.length > 0 && left.length < before && this.diffs.setInFront()?.group.isActive) await this.openSet(left);
  }

  /** Opens the files in one diff, with the cursor on the first change. */
  private async openSet(proposals: Proposal[]): Promise<void> {
    await this.diffs.focusSet(proposals);
    const cursor = this.cursor();
    const onChange = cursor && (!cursor.proposal.hunks?.length || hunkAtCursor(cursor.editor, cursor.proposal));
    if (!onChange) await nextInDiffs();
  }

  private setIdInFront(): string | undefined {
    const inSet = this.diffs.setInFront() && this.diffs.listInSet()[0];
    return (inSet ?? this.review.sides.proposalAt(this.diffs.inFront()) ?? this.review.list()[0])?.setId;
  }

  private cursor(): { editor: vscode.TextEditor; proposal: Proposal } | undefined {
    const editor = vscode.window.activeTextEditor;
    const proposal = this.review.sides.proposalAt(editor?.document.uri);
    return editor && proposal && { editor, proposal };
  }
}

function setContext(name: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", `reasonix-ls.${name}`, value);
}

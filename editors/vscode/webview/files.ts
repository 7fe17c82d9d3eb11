// Lists of changed files: the parts that a pending set and a finished turn share, and the turn's own.

import type { FileChange } from "../src/wire";
import { button, h, icon } from "./dom";
import { post } from "./host";
import { inOrder } from "./marked";

type Counts = Pick<FileChange, "added" | "removed">;

const icons = { changed: "diff-modified", created: "diff-added", moved: "diff-renamed", deleted: "diff-removed" };

export function counts({ added, removed }: Counts): HTMLElement {
  return h("span", "counts", added > 0 && h("span", "added", `+${added}`), removed > 0 && h("span", "removed", `−${removed}`));
}

/** A list's heading, which opens the diff of all its files. */
export function filesHeading(files: Counts[], label: string, open: () => void): HTMLElement {
  const sum = (key: keyof Counts): number => files.reduce((total, file) => total + file[key], 0);
  const link = Object.assign(button(`${files.length} ${files.length === 1 ? "file" : "files"} ${label}`, open, "link"), { title: "Open the diff" });
  return h("div", "bar heading", icon("diff-multiple"), link, counts({ added: sum("added"), removed: sum("removed") }), h("span", "grow"));
}

/** A file's name comes before its folder, which a narrow view cuts. */
export function fileLine(file: FileChange, open: () => void): HTMLElement {
  const { name, change, fromName } = file;
  const cut = name.lastIndexOf("/") + 1;
  const where = [name.slice(0, Math.max(0, cut - 1)), change === "moved" ? `from ${fromName}` : change !== "changed" && change].filter(Boolean).join(" · ");
  const link = h("button", { type: "button", className: "name grow", title: `${name} (${change})`, onclick: open }, ...inOrder(name.slice(cut)), h("span", "muted", ...inOrder(where)));
  return h("div", `bar file ${change}`, icon(icons[change]), link, counts(file));
}

/** What a turn has changed, with Undo. */
export class ChangedFiles {
  readonly element = h("section", { className: "files", ariaLabel: "Changed files" });

  constructor(private readonly turnId: string, private readonly files: FileChange[]) {
    this.draw(files.map(({ uri }) => uri));
  }

  /** `standing` has the files whose changes are not undone. */
  draw(standing: string[]): void {
    const { turnId, files } = this;
    const heading = standing.length > 0 ? filesHeading(files, "changed", () => post({ type: "changes", turnId })) : h("div", "bar heading muted", icon("discard"), "Undone");
    if (standing.length > 0) heading.append(button("Undo", () => post({ type: "undo", turnId })));
    this.element.replaceChildren(heading, h("div", "list", ...files.map((file) => {
      const line = fileLine(file, () => post({ type: "changes", turnId, uri: file.uri }));
      line.inert = !standing.includes(file.uri);
      return line;
    })));
  }
}

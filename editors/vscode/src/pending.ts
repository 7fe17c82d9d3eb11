import type * as vscode from "vscode";

/** Questions that wait in a view for an answer. */
export class Pending<Item, Result> {
  private readonly open = new Map<string, { item: Item; resolve: (result?: Result) => void }>();

  constructor(private readonly changed: () => void) {}

  list(): Item[] {
    return [...this.open.values()].map(({ item }) => item);
  }

  /** Resolves to the answer, or to nothing once the question is withdrawn. */
  wait(key: string, item: Item, token: vscode.CancellationToken): Promise<Result | undefined> {
    return new Promise((resolve) => {
      this.open.set(key, { item, resolve });
      token.onCancellationRequested(() => this.settle(key));
      this.changed();
    });
  }

  /** Reports whether the question was still open. */
  settle(key: string, result?: Result): boolean {
    const entry = this.open.get(key);
    if (!entry) return false;
    this.open.delete(key);
    entry.resolve(result);
    this.changed();
    return true;
  }
}

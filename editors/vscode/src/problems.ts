import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { fixFor, fixOfCause, type Problem } from "./fixes";
import { offer } from "./rules/keyboard";
import type { Server } from "./server";

/** What stands between the user and an answer now, if anything. */
export function problemOf({ status, failure }: Server): Problem | undefined {
  if (failure) return { text: failure, fix: "restart" };
  if (status?.problem) return { text: status.problem, fix: "config" };
  if (!status?.unusable) return undefined;
  if (status.cause === "noKey" && !existsSync(status.config)) return { text: "No model is connected yet.", fix: "connect" };
  return { text: status.unusable, fix: fixOfCause(status.cause), provider: status.provider };
}

/** Shows a problem with the button that mends it, and resolves to whichever of the `others` is pressed. */
export async function showProblem({ text, fix, provider }: Problem, ...others: string[]): Promise<string | undefined> {
  const label = fixFor(fix)?.label;
  const choice = await offer("Error", text, ...(label ? [label] : []), ...others);
  if (choice !== label) return choice;
  await runFix(fix, provider);
  return undefined;
}

export async function runFix(id: string | undefined, provider?: string): Promise<void> {
  const fix = fixFor(id);
  if (fix) await vscode.commands.executeCommand(fix.command, ...(fix.command === "reasonix-ls.enterKey" ? [provider] : []));
}

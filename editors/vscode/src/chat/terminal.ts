// Text from the user's terminal, for a prompt. It leaves this process only when they attach it.

import { stripVTControlCharacters } from "node:util";
import * as vscode from "vscode";
import type { Attachment } from "../messages";

/** How much of the end of a command's output is kept, in characters. */
const maxOutput = 100_000;

/** Shell integration, which is stable from VS Code 1.93 and so is not in the types of the oldest that we run in. */
interface ShellEvents {
  onDidStartTerminalShellExecution: vscode.Event<{ terminal: vscode.Terminal; execution: Execution }>;
}
interface Execution { commandLine: { value: string }; read(): AsyncIterable<string> }

/** Keeps the output of each terminal's last command. */
export class Terminals {
  private readonly last = new WeakMap<vscode.Terminal, { execution: Execution; output: string }>();

  constructor(context: vscode.ExtensionContext) {
    if (vscode.version.localeCompare("1.93", "en", { numeric: true }) < 0) return;
    const shell = vscode.window as unknown as ShellEvents;
    context.subscriptions.push(shell.onDidStartTerminalShellExecution(({ terminal, execution }) => this.follow(terminal, execution)));
  }

  lastCommand(): Attachment | undefined {
    const terminal = vscode.window.activeTerminal;
    const last = terminal && this.last.get(terminal);
    if (!last) return undefined;
    const command = last.execution.commandLine.value;
    return { label: "terminal output", text: `$ ${command}\n${plainText(last.output)}` };
  }

  /** The stable API has no selection of a terminal, so it comes by way of the clipboard. */
  async selection(): Promise<Attachment | undefined> {
    if (!vscode.window.activeTerminal) return undefined;
    const { clipboard } = vscode.env;
    const before = await clipboard.readText();
    try {
      await clipboard.writeText("");
      await vscode.commands.executeCommand("workbench.action.terminal.copySelection");
      const text = await clipboard.readText();
      return text ? { label: "terminal selection", text } : undefined;
    } finally {
      await clipboard.writeText(before);
    }
  }

  private async follow(terminal: vscode.Terminal, execution: Execution): Promise<void> {
    const last = { execution, output: "" };
    this.last.set(terminal, last);
    for await (const piece of execution.read()) {
      last.output += piece;
      // Whole lines go, so that no key is cut where a guard would miss it.
      if (last.output.length > 2 * maxOutput) last.output = last.output.slice(-maxOutput).replace(/^[^\n]*/, "[The start is left out.]");
    }
  }
}

/** Drops escape codes, and the text that a carriage return wrote over. */
function plainText(output: string): string {
  // eslint-disable-next-line no-control-regex -- Node's pattern misses a shell's marks that hold spaces.
  const bare = stripVTControlCharacters(output.replace(/\x1b\][^\x07\x1b]*(\x07|\x1b\\)/g, ""));
  return bare.split("\n").map((line) => line.split("\r").filter(Boolean).at(-1) ?? "").join("\n").trimEnd();
}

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

interface Command {
  execution: Execution;
  output: string;
  /** Whether the output came from its start. VS Code drops what reaches the extension host together with the news of the command. */
  whole: boolean;
  ended: boolean;
}

/** The shell's mark that a command's output begins. */
// eslint-disable-next-line no-control-regex
const startMark = /\x1b\][16]33;C/;

/** Keeps the output of each terminal's last command. */
export class Terminals {
  private readonly last = new WeakMap<vscode.Terminal, Command>();

  constructor(context: vscode.ExtensionContext) {
    if (vscode.version.localeCompare("1.93", "en", { numeric: true }) < 0) return;
    const shell = vscode.window as unknown as ShellEvents;
    context.subscriptions.push(shell.onDidStartTerminalShellExecution(({ terminal, execution }) => this.follow(terminal, execution)));
  }

  async lastCommand(): Promise<Attachment | undefined> {
    const terminal = vscode.window.activeTerminal;
    const last = terminal && this.last.get(terminal);
    if (!last?.execution.commandLine.value) return undefined;
    const shown = last.ended && !last.whole ? await copied("copyLastCommandOutput") : "";
    return { label: "terminal output", text: `$ ${last.execution.commandLine.value}\n${shown.trimEnd() || plainText(last.output)}` };
  }

  async selection(): Promise<Attachment | undefined> {
    const text = vscode.window.activeTerminal && (await copied("copySelection"));
    return text ? { label: "terminal selection", text } : undefined;
  }

  private async follow(terminal: vscode.Terminal, execution: Execution): Promise<void> {
    const command = { execution, output: "", whole: false, ended: false };
    this.last.set(terminal, command);
    for await (const piece of execution.read()) {
      command.whole ||= command.output === "" && startMark.test(piece);
      command.output += piece;
      // Whole lines go, so that no key is cut where a guard would miss it.
      if (command.output.length > 2 * maxOutput) command.output = command.output.slice(-maxOutput).replace(/^[^\n]*/, "[The start is left out.]");
    }
    command.ended = true;
  }
}

/** The stable API can't read what a terminal shows, so that comes by way of the clipboard, whose text is put back. */
async function copied(action: "copySelection" | "copyLastCommandOutput"): Promise<string> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  try {
    await clipboard.writeText("");
    await vscode.commands.executeCommand(`workbench.action.terminal.${action}`);
    return await clipboard.readText();
  } finally {
    await clipboard.writeText(before);
  }
}

/** Drops escape codes, and the text that a carriage return wrote over. */
function plainText(output: string): string {
  // eslint-disable-next-line no-control-regex -- Node's pattern misses a shell's marks that hold spaces.
  const bare = stripVTControlCharacters(output.replace(/\x1b\][^\x07\x1b]*(\x07|\x1b\\)/g, ""));
  return bare.split("\n").map((line) => line.split("\r").filter(Boolean).at(-1) ?? "").join("\n").trimEnd();
}

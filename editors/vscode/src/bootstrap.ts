import { execFile } from "node:child_process";
import { access, constants, mkdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, isAbsolute } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

export interface Program { command: string; cwd: string }

/** Finds the server, or throws an error that names the path tried. */
export async function findServer(context: vscode.ExtensionContext): Promise<Program> {
  const setting = vscode.workspace.getConfiguration("reasonix-ls").get<string | null>("server.path") ?? "";
  // Windows' "Copy as path" adds the quotes.
  const named = setting.trim().replace(/^"(.*)"$/, "$1").replace(/^~(?=[/\\])/, () => homedir());
  const command = named || context.asAbsolutePath(process.platform === "win32" ? "bin/reasonix-ls.exe" : "bin/reasonix-ls");
  const fault = await faultOf(command);
  if (fault) {
    throw new Error(`Can't start the reasonix-ls server: ${command} ${fault}.`);
  }
  // Never the workspace, where Windows would look for programs first.
  const cwd = context.globalStorageUri.fsPath;
  await mkdir(cwd, { recursive: true });
  return { command, cwd };
}

/** Runs one of the server's subcommands. */
export async function runServer(context: vscode.ExtensionContext, ...args: string[]): Promise<void> {
  const { command, cwd } = await findServer(context);
  await promisify(execFile)(command, args, { cwd });
}

/** Puts the bundled program last on the terminals' PATH, so that one the user has installed comes first. */
export function addToPath(context: vscode.ExtensionContext): void {
  const variables = context.environmentVariableCollection;
  variables.description = "Adds the `reasonix-ls` command";
  // A login shell may set PATH afresh, so it is added again once the shell has started.
  variables.append("PATH", delimiter + context.asAbsolutePath("bin"), { applyAtProcessCreation: true, applyAtShellIntegration: true });
}

async function faultOf(path: string): Promise<string | undefined> {
  if (!isAbsolute(path)) return "is not an absolute path";
  const file = await stat(path).catch(() => undefined);
  if (!file) return "does not exist";
  if (!file.isFile()) return "is not a file";
  return access(path, constants.X_OK).then(() => undefined, () => "is not executable");
}

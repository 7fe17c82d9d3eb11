import { access, constants, mkdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute } from "node:path";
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

async function faultOf(path: string): Promise<string | undefined> {
  if (!isAbsolute(path)) return "is not an absolute path";
  const file = await stat(path).catch(() => undefined);
  if (!file) return "does not exist";
  if (!file.isFile()) return "is not a file";
  return access(path, constants.X_OK).then(() => undefined, () => "is not executable");
}

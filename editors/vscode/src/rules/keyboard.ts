// The first rule: nothing that arrives by itself takes the keyboard or moves the
// cursor. Only this file may open an editor or a quick input, which eslint checks.

import * as vscode from "vscode";
import { withoutLinks } from "../text";
import type { ChangeKind } from "../wire";
import { settleMs } from "./presses";

export interface Focusable {
  readonly visible: boolean;
  readonly focused: boolean;
  focus(): Promise<void>;
}

/** The view where the user last worked, unless that was an editor. VS Code does not say where the keyboard is. */
let lastView: Focusable | undefined;
/** How many of the user's commands are running that may show a document. */
let showing = 0;
/** When the user last ran such a command, or answered a quick input. */
let askedAt = 0;
/** The empty quick input that has the keyboard between two steps of a command. */
let holder: vscode.QuickInput | undefined;
/** How long after the user's command its next step still counts as part of it. */
const promptMs = 2000;

export function watchKeyboard(): vscode.Disposable {
  const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
  return vscode.Disposable.from(
    vscode.window.onDidChangeTextEditorSelection(({ kind }) => (kind === Keyboard || kind === Mouse) && keyboardIsIn(undefined)),
    vscode.window.onDidChangeActiveTextEditor((editor) => editor && !lastView?.focused && keyboardIsIn(undefined)),
  );
}

/** Notes where the user works: in a view, or else in an editor. */
export function keyboardIsIn(view: Focusable | undefined): void {
  lastView = view;
}

/** Takes the keyboard back from the status bar, where a click leaves it. */
export async function returnKeyboard(): Promise<void> {
  await (lastView?.visible ? lastView.focus() : vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup"));
}

// What arrives by itself.

/** Gives a file a tab behind those of the first group, and reports whether it had none. */
export async function openInBackground(uri: vscode.Uri): Promise<boolean> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  if (tabs.some(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString())) return false;
  // Without `background`, the file would replace the one in front, even with `preserveFocus`.
  const options = { background: true, preview: false, preserveFocus: true, override: true, viewColumn: vscode.ViewColumn.One };
  await vscode.commands.executeCommand("vscode.open", uri, options);
  return true;
}

export interface Diff { original: vscode.Uri; proposed: vscode.Uri; change: ChangeKind; title: string }

/** Shows a diff beside the editor in front, or in its place if that is `replaceable`. */
export async function showDiff(diff: Diff, replaceable: (tab: vscode.Tab) => boolean): Promise<void> {
  const { activeTab } = vscode.window.tabGroups.activeTabGroup;
  // Any other column than these two would become the active one, where Ctrl+S goes.
  await openDiff(diff, !activeTab || replaceable(activeTab) ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside, true);
}

/** Answers the server's showDocument, which comes to the front only during `asking`. */
export async function showForServer(uri: vscode.Uri, show: () => Promise<unknown>): Promise<void> {
  if (showing > 0) await show();
  else await vscode.workspace.openTextDocument(uri);
}

/** Shows a notification, and resolves to the button pressed. A press that came too soon to be meant for it shows it again. */
export async function offer(level: "Information" | "Warning" | "Error", text: string, ...buttons: string[]): Promise<string | undefined> {
  for (;;) {
    const shownAt = Date.now();
    const choice = await vscode.window[`show${level}Message`](withoutLinks(text), ...buttons);
    if (!choice || Date.now() - shownAt >= settleMs) return choice;
  }
}

// What the user has just asked for.

/** Runs a command of the user's, for which the server may show a document. */
export async function asking<T>(command: () => T): Promise<Awaited<T>> {
  showing++;
  askedAt = Date.now();
  try {
    return await command();
  } finally {
    showing--;
  }
}

export async function focusDocument(document: vscode.TextDocument | vscode.Uri, viewColumn?: vscode.ViewColumn): Promise<void> {
  keyboardIsIn(undefined);
  await vscode.window.showTextDocument(document instanceof vscode.Uri ? document : document.uri, { viewColumn });
}

export async function focusDiff(diff: Diff, viewColumn: vscode.ViewColumn): Promise<void> {
  keyboardIsIn(undefined);
  await openDiff(diff, viewColumn, false);
}

/** Opens one diff of several files. VS Code can't do that without giving it the keyboard. */
export async function focusDiffs(title: string, diffs: Diff[]): Promise<void> {
  keyboardIsIn(undefined);
  await vscode.commands.executeCommand("vscode.changes", title, diffs.map(({ original, proposed, change }) =>
    [proposed, change === "created" ? undefined : original, change === "deleted" ? undefined : proposed]));
}

/** Goes to the next change in a diff of several files, and reports whether this VS Code can. */
export async function nextInDiffs(): Promise<boolean> {
  const command = "multiDiffEditor.goToNextChange";
  if (!(await vscode.commands.getCommands(true)).includes(command)) return false;
  await vscode.commands.executeCommand(command);
  return true;
}

export function moveCursor(editor: vscode.TextEditor, line: number): void {
  editor.selection = new vscode.Selection(line, 0, line, 0);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

export async function pickPaths(title: string, kind: "files" | "folders"): Promise<vscode.Uri[]> {
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  const files = kind === "files";
  return (await vscode.window.showOpenDialog({ title, defaultUri, canSelectFiles: files, canSelectFolders: !files, canSelectMany: files })) ?? [];
}

export function focusPanel(viewType: string, title: string): vscode.WebviewPanel {
  keyboardIsIn(undefined);
  holder?.hide();
  return vscode.window.createWebviewPanel(viewType, title, vscode.ViewColumn.Active);
}

/** Whether the user still waits for a command's next step, and has not gone back to their work. */
export function mayTakeKeyboard(): boolean {
  return holder !== undefined || Date.now() - askedAt < promptMs;
}

/** Keeps what is typed for a command's next step out of the editor, until that comes or the user leaves. */
export function holdKeyboard(title: string): void {
  const input = Object.assign(vscode.window.createQuickPick(), { title, placeholder: "Working…", busy: true });
  holder = input;
  input.onDidHide(() => {
    if (holder === input) holder = undefined;
    input.dispose();
  });
  input.show();
}

export async function releaseKeyboard(): Promise<void> {
  const input = holder;
  if (input && lastView?.visible) await lastView.focus();
  input?.hide();
}

interface Step {
  title?: string;
  placeholder?: string;
  /** Another quick input follows, so the keyboard does not go back yet. */
  more?: boolean;
  /** It outlasts the second click of a double click, and at first takes only an answer that was typed into it. */
  wary?: boolean;
  token?: vscode.CancellationToken;
}

/** Resolves to the item picked, and to whether its button was pressed. */
export function pick<T extends vscode.QuickPickItem>(items: T[], step: Step & { active?: T }): Promise<(T & { button?: true }) | undefined> {
  const picker = vscode.window.createQuickPick<T>();
  Object.assign(picker, { items, title: step.title, placeholder: step.placeholder, matchOnDescription: true, ignoreFocusOut: step.wary ?? false });
  if (step.active) picker.activeItems = [step.active];
  return run(picker, step, (answer) => {
    picker.onDidAccept(() => {
      const [item] = picker.selectedItems;
      // A click on an item that is still selected would not be reported.
      if (item && !answer(item)) picker.selectedItems = [];
    });
    picker.onDidTriggerItemButton(({ item }) => answer({ ...item, button: true }));
  });
}

interface TextStep extends Step {
  prompt: string;
  value?: string;
  password?: boolean;
  optional?: boolean;
  /** Hears each change, and returns what is wrong with the text. */
  check: (text: string) => string | undefined;
}

/** Resolves to the trimmed text, which is empty only if it is `optional`. */
export function askText(step: TextStep): Promise<string | undefined> {
  const box = vscode.window.createInputBox();
  Object.assign(box, { title: step.title, prompt: withoutLinks(step.prompt), value: step.value ?? "", password: step.password ?? false, ignoreFocusOut: true });
  return run(box, step, (answer) => {
    box.onDidChangeValue((text) => (box.validationMessage = step.check(text)));
    box.onDidAccept(() => (step.optional || box.value.trim()) && !step.check(box.value) && answer(box.value.trim()));
  });
}

/**
 * `answer` reports whether it counted. A quick input that closes gives the keyboard
 * to the editor, so a view gets it back first.
 */
async function run<T>(
  input: vscode.QuickInput & { value: string },
  { more, wary, token }: Step,
  listen: (answer: (value: T) => boolean) => void,
): Promise<T | undefined> {
  const view = lastView;
  const [shownAt, shownText] = [Date.now(), input.value];
  const value = await new Promise<T | undefined>((resolve) => {
    listen((given) => {
      const counts = !wary || input.value !== shownText || Date.now() - shownAt >= settleMs;
      if (counts) resolve(given);
      return counts;
    });
    input.onDidHide(() => resolve(undefined));
    token?.onCancellationRequested(() => resolve(undefined));
    input.show();
  });
  askedAt = Date.now();
  if (view === lastView && view?.visible && (!more || value === undefined)) await view.focus();
  input.dispose();
  return value;
}

function openDiff({ original, proposed, title }: Diff, viewColumn: vscode.ViewColumn, preserveFocus: boolean): Thenable<unknown> {
  // `override` asks for the text editor, where a notebook's path would get the notebook's.
  return vscode.commands.executeCommand("vscode.diff", original, proposed, title, { viewColumn, preserveFocus, preview: false, override: true });
}

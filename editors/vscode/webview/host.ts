import type { FromChat, FromConsent, FromPage, FromPlugins } from "../src/messages";
import { guardPresses } from "./presses";

const api = acquireVsCodeApi();

export function post(message: FromChat | FromPlugins | FromConsent | FromPage): void {
  api.postMessage(message);
}

/** Starts taking the extension's messages, and asks it for the whole state. */
export function listen<T>(handle: (message: T) => void): void {
  guardPresses();
  window.addEventListener("message", (event: MessageEvent<T>) => handle(event.data));
  window.addEventListener("focus", () => post("focused"));
  window.addEventListener("blur", () => post("blurred"));
  post("loaded");
  if (document.hasFocus()) post("focused");
}

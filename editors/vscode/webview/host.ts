import type { FromChat, FromPlugins } from "../src/messages";

const api = acquireVsCodeApi<{ draft: string }>();

export function post(message: FromChat | FromPlugins): void {
  api.postMessage(message);
}

/** Starts taking the extension's messages, and asks it for the whole state. */
export function listen<T>(handle: (message: T) => void): void {
  window.addEventListener("message", (event: MessageEvent<T>) => handle(event.data));
  api.postMessage("loaded");
}

/** The unsent prompt, which outlives the page. */
export const draft = {
  load: (): string => api.getState()?.draft ?? "",
  save: (text: string): void => void api.setState({ draft: text }),
};

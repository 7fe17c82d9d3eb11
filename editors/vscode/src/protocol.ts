// Helpers over the generated wire types. The webviews share this file.

import type { Event, Surface } from "./wire";

/** Whether an event is the last of its turn. */
export function endsTurn({ kind }: Event): boolean {
  return kind === "done" || kind === "stopped" || kind === "error";
}

/** Tells a surface from those of every other plugin and id. */
export function surfaceKey({ plugin, surfaceId }: Surface): string {
  return JSON.stringify([plugin, surfaceId]);
}

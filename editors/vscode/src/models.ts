import { pick } from "./rules/keyboard";
import type { Server } from "./server";
import { withoutIcons } from "./text";

/** Asks for one of the config's models. */
export async function askModel(server: Server, placeholder: string, wary = false): Promise<string | undefined> {
  const { models, model } = await server.run("status", {});
  const items = models.map(({ ref }) => ({ ref, label: withoutIcons(ref), description: ref === model ? "in use" : undefined }));
  return (await pick(items, { placeholder, wary, active: items.find(({ ref }) => ref === model) }))?.ref;
}

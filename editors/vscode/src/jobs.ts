import { pick } from "./rules/keyboard";
import type { Server } from "./server";
import { withoutIcons } from "./text";

/** Lists the commands that a model has left running, and stops the one that the user picks. */
export async function stopJob(server: Server): Promise<void> {
  const { jobs } = await server.run("jobs", { do: "list" });
  const items = jobs.map(({ jobId, command, started }) =>
    ({ jobId, label: withoutIcons(command.replace(/[\s\p{Bidi_Control}]+/gu, " ")), description: `since ${new Date(started).toLocaleTimeString()}` }));
  const picked = await pick(items, { placeholder: items.length > 0 ? "Stop a background command" : "No command runs in the background", wary: true });
  if (picked) await server.run("jobs", { do: "stop", jobId: picked.jobId });
}

import type { Totals } from "./protocol";

/** Describes tokens, cache hits and cost in one line. */
export function describeUsage(usage: Totals): string {
  const count = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
  const about = usage.estimated ? "~" : "";
  const parts = [`${about}${count.format(usage.promptTokens)} in`, `${about}${count.format(usage.completionTokens)} out`];
  if (usage.cacheHitTokens > 0 && usage.promptTokens > 0) {
    parts.push(`${Math.round((100 * usage.cacheHitTokens) / usage.promptTokens)}% cached`);
  }
  for (const [currency, cost] of Object.entries(usage.cost ?? {})) {
    const amount = cost > 0 && cost < 1 ? cost.toLocaleString("en", { maximumSignificantDigits: 2 }) : cost.toFixed(2);
    parts.push(currency === "USD" ? `$${amount}` : `${amount} ${currency}`);
  }
  return parts.join(" · ");
}

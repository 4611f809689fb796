// The label or number that the model reads in an example, for each subspace that has values.

import { html, short } from "./dom.js";
import { hasValues } from "./served.js";
import { ask, Outage } from "./server.js";

/** For each example, its values by subspace. One that the model rewrites but cannot encode whole has none. */
export async function predict(examples, signal) {
  const { values } = !hasValues ? { values: {} } : await ask("predict", { examples }, signal).catch((error) => {
    if (error instanceof Outage) throw error;
    return { values: {} };
  });
  return examples.map((_, row) => Object.fromEntries(Object.entries(values).map(([name, own]) => [name, own[row]])));
}

/** `compact` leaves out the subspaces' names, for use under a small picture. */
export function predicted(values, { compact = false } = {}) {
  const known = Object.entries(values).filter(([, value]) => value !== null);
  const chip = ([name, value]) => {
    const shown = typeof value === "number" ? short(value) : value;
    return html("span", { title: `predicted ${name}: ${shown}` }, compact ? shown : `${name}: ${shown}`);
  };
  return known.length > 0 && html("span", { class: compact ? "predicted compact" : "predicted" }, known.map(chip));
}

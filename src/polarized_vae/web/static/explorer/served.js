// What this server holds. It does not change while the page is open.

import { html } from "./dom.js";
import { ask } from "./server.js";

export const [model, data] = await Promise.all([ask("model"), ask("data")]);
export const ofText = model.medium === "text";

/** An example as the API takes it, from its form in the address. */
export const given = (written) => (ofText ? written : Number(written));

/** The example at a place on the map, in the same terms. */
export const mapped = (place) => (ofText ? data.texts[place] : data.positions[place]);

/** The column that a subspace's criterion reads, if the data has it. */
export function columnOf({ criterion }) {
  const name = criterion.split(":")[1]?.toLowerCase().replaceAll(" ", "_");
  return data.columns.find((column) => column.name === name);
}

export const subspaceName = (subspace) =>
  html("span", { class: `subspace hue-${model.subspaces.indexOf(subspace) % 4}` }, subspace.name);

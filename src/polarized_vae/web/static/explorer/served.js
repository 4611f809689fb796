// What this server holds. If another takes its place, the page is loaded again.

import { html } from "./dom.js";
import { ask, holdTo } from "./server.js";

export const model = await ask("model");
holdTo(model.instance);
export const data = await ask("data");
export const ofText = model.medium === "text";
export const hasValues = model.subspaces.some(({ values }) => values.length);

/** An exemplar for the subspace that gives the content would only replace the example itself. */
export const takesExemplar = ({ name, values }) => name !== model.source || values.length > 0 || model.subspaces.length === 1;

/** The example at a place on the map, as the API takes it. */
export const mapped = (place) => (ofText ? data.texts[place] : data.positions[place]);

/** The column that a subspace's criterion reads, if the data has it. */
export function columnOf({ criterion }) {
  const name = criterion.split(":")[1]?.toLowerCase().replaceAll(" ", "_");
  return data.columns.find((column) => column.name === name);
}

export const subspaceName = (subspace) =>
  html("span", { class: `subspace hue-${model.subspaces.indexOf(subspace) % 4}` }, subspace.name);

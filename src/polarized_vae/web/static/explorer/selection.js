// The chosen point of the map: what it is, what can be done with it, and its neighbours.

import * as address from "./address.js";
import { button, html } from "./dom.js";
import { showExample } from "./media.js";
import { model, ofText } from "./served.js";
import { ask } from "./server.js";

const NEIGHBOURS = 5;

export const chosenPoint = () => Number(address.get("point"));

const entryAt = (position, signal) => ask(`data/${position}`, null, signal);
const exampleOf = (entry) => (ofText ? entry.text : entry.position);

export async function selection(signal) {
  const entry = await entryAt(chosenPoint(), signal), example = exampleOf(entry);
  const use = (text, changes) => button(text, () => address.go({ view: "mix", pick: null, ...changes }));
  const asExemplar = ({ name }) => use(`Exemplar for ${name}`, { [`take.${name}`]: example, [`to.${name}`]: null });
  const cells = Object.entries(entry.columns).filter(([, cell]) => cell !== null);
  return html("div", { class: "selection row spread" },
    html("div", { class: "field" },
      !ofText && (await showExample(entry.position, signal)),
      html("div", { class: "about" },
        html("p", { class: "sentence", dir: "auto" }, entry.text),
        html("p", { class: "muted" }, [`#${entry.position}`, ...cells.map((cell) => cell.join(": "))].join(" · ")))),
    html("div", { class: "row" }, use("Mix this", { text: example }), model.subspaces.map(asExemplar)));
}

export async function neighboursOfChosen(subspace, signal) {
  const entry = await entryAt(chosenPoint(), signal);
  const asked = { texts: [exampleOf(entry)], subspace, count: NEIGHBOURS + 1 };
  const [hits] = (await ask("search", asked, signal)).neighbours;
  return hits.filter(({ position }) => position !== entry.position).slice(0, NEIGHBOURS);
}

export async function neighbourList(hits, onchoose, signal) {
  async function item({ position, text, distance }) {
    const parts = [html("span", { dir: "auto" }, text), html("span", { class: "muted score" }, distance.toFixed(3))];
    return html("li", { class: "field" }, !ofText && (await showExample(position, signal)), button(parts, () => onchoose(position)));
  }

  return html("div", { class: "stack tight" },
    html("div", { class: "row spread muted" }, html("span", {}, "Nearest"), html("span", {}, "distance")),
    html("ol", { class: "neighbours" }, await Promise.all(hits.map(item))));
}

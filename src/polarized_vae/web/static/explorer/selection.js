// The chosen point of the map: what it is, what can be done with it, and its neighbours.

import * as address from "./address.js";
import { exemplarBox } from "./boxes.js";
import { button, html } from "./dom.js";
import { showExample } from "./media.js";
import { predict, predicted } from "./predictions.js";
import { data, model, ofText, takesExemplar } from "./served.js";
import { ask } from "./server.js";

const NEIGHBOURS = 5;

export const chosenPoint = () => Math.floor(address.number("point", data.total - 1, data.positions[0]));

const entryAt = (position, signal) => ask(`data/${position}`, null, signal);
const exampleOf = (entry) => (ofText ? entry.text : entry.position);
const cellsOf = ({ columns }) => Object.entries(columns).filter(([, cell]) => cell !== null);

export async function selection(signal) {
  const entry = await entryAt(chosenPoint(), signal), example = exampleOf(entry);
  const [values] = await predict([example], signal);
  const use = (text, changes) => button(text, () => address.go({ view: "mix", pick: null, ...changes }));
  const asExemplar = ({ name }) => use(exemplarBox(name), { [`take.${name}`]: example, [`to.${name}`]: null });
  return html("div", { class: "selection row spread" },
    html("div", { class: "field" },
      !ofText && (await showExample(entry.position, signal)),
      html("div", { class: "about" },
        html("p", { class: "sentence", dir: "auto" }, entry.text),
        html("p", { class: "muted" }, [`#${entry.position}`, ...cellsOf(entry).map((cell) => cell.join(": "))].join(" · ")),
        predicted(values))),
    html("div", { class: "row" },
      use("Mix this", { text: example, [`take.${model.source}`]: null }), model.subspaces.filter(takesExemplar).map(asExemplar)));
}

/** Where each entry is drawn: at its own place, or if it is outside the sample, at that of the nearest inside. */
async function placed(entries, subspace, signal) {
  const placeOf = ({ position }) => data.positions.indexOf(position), outside = entries.filter((entry) => placeOf(entry) < 0);
  const asked = { texts: outside.map(exampleOf), subspace, count: 1, mapped: true };
  const nearest = outside.length ? (await ask("search", asked, signal)).neighbours : [];
  return entries.map((entry) => {
    const standIn = nearest[outside.indexOf(entry)]?.[0];
    return { ...entry, place: placeOf(standIn ?? entry), borrowed: Boolean(standIn) };
  });
}

/** The chosen example, and then its neighbours. */
export async function neighbourhood(subspace, signal) {
  const entry = await entryAt(chosenPoint(), signal);
  const [hits] = (await ask("search", { texts: [exampleOf(entry)], subspace, count: NEIGHBOURS + 1 }, signal)).neighbours;
  const others = hits.filter(({ position }) => position !== entry.position).slice(0, NEIGHBOURS);
  const entries = await Promise.all(others.map(async (hit) => ({ ...hit, ...(await entryAt(hit.position, signal)) })));
  return placed([entry, ...entries], subspace, signal);
}

export async function neighbourList(hits, onchoose, signal) {
  async function item(hit) {
    const { position, text, distance } = hit;
    const cells = html("span", { class: "cells muted" }, cellsOf(hit).map(([, cell]) => cell).join(" · "));
    const parts = [html("span", {}, html("span", { dir: "auto" }, text), cells), html("span", { class: "muted score" }, distance.toFixed(3))];
    return html("li", { class: "field" }, !ofText && (await showExample(position, signal)), button(parts, () => onchoose(position)));
  }

  return html("div", { class: "stack tight" },
    html("div", { class: "row spread muted" }, html("span", {}, "Nearest"), html("span", {}, "distance")),
    html("ol", { class: "neighbours" }, await Promise.all(hits.map(item))));
}

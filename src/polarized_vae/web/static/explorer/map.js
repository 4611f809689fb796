// Map: every subspace as a scatter plot of the same examples, with one point chosen in all.

import * as address from "./address.js";
import { colouring } from "./colours.js";
import { html, put, select } from "./dom.js";
import { panel } from "./panel.js";
import { plot } from "./plot.js";
import { neighbourhood, neighbourList, selection } from "./selection.js";
import { columnOf, data, model, subspaceName } from "./served.js";
import { ask } from "./server.js";

const LAYOUTS = [["tsne", "t-SNE"], ["pca", "Principal components"]];

const layout = () => (address.get("layout") === "pca" ? "pca" : "tsne");

function colourColumn() {
  const named = data.columns.find(({ name }) => name === address.get("colour"));
  const telling = (column) => column.kind === "numbers" || new Set(column.values).size <= 20;
  return named ?? model.subspaces.map(columnOf).find(Boolean) ?? data.columns.find(telling) ?? data.columns[0];
}

function describe(place) {
  const value = colourColumn()?.values[place];
  return value == null ? data.texts[place] : `${data.texts[place]} (${value})`;
}

function extent() {
  const count = (n) => n.toLocaleString("en"), causes = Object.entries(data.left_out);
  const usable = causes.reduce((rest, [, n]) => rest - n, data.total);
  const missing = causes.map(([cause, n]) => ` Left off the map and out of searches: ${count(n)} (${cause}).`).join("");
  const shown = count(data.positions.length), total = count(data.total);
  if (data.positions.length === usable) return `${causes.length ? `${shown} of ` : ""}${total} examples, from ${data.origin}.${missing}`;
  const among = data.searched === data.total ? "all" : count(data.searched);
  const dashes = "A dashed ring marks the nearest point to an example that is not drawn.";
  return `A sample of ${shown} of the ${total} examples from ${data.origin}. Neighbours are sought among ${among}. ${dashes}${missing}`;
}

function subspaceMap(subspace, look, choose) {
  let drawn, around = [];

  function decorate() {
    drawn?.paint(look.colours);
    drawn?.spotlight(look.lit);
    drawn?.mark(around);
  }

  const picture = panel(async (signal) => {
    const { points } = await ask(`map?${new URLSearchParams({ subspace: subspace.name, layout: layout() })}`, null, signal);
    drawn = plot(points, `Map of ${subspace.name}`, { describe, onchoose: (place) => choose(data.positions[place]) });
    decorate();
    return drawn.element;
  }, { class: "panel plot-place" });

  const list = panel(async (signal) => {
    around = await neighbourhood(subspace.name, signal);
    decorate();
    return neighbourList(around.slice(1), (position) => {
      drawn?.element.firstChild.focus({ preventScroll: true }); // the pressed button is about to go
      choose(position);
    }, signal);
  });

  const element = html("section", { class: "card stack", "aria-label": subspace.name },
    html("h2", {}, subspaceName(subspace)), picture.element, list.element);
  return { element, picture, list, decorate };
}

export function map() {
  const look = { colours: [], lit: [] }, legend = html("div", { class: "legend row", role: "group", "aria-label": "Legend" });
  const chosen = panel(selection);
  const maps = model.subspaces.map((subspace) => subspaceMap(subspace, look, (point) => {
    address.set({ point });
    for (const each of [chosen, ...maps.map(({ list }) => list)]) each.refresh();
  }));

  function restyle(changes) {
    Object.assign(look, changes);
    for (const each of maps) each.decorate();
  }

  function recolour() {
    const found = colouring(colourColumn(), (lit) => restyle({ lit }));
    put(legend, found.legend);
    restyle({ colours: found.colours, lit: [] });
  }

  const choice = (text, key, choices, current, then) =>
    html("label", { class: "field" }, html("span", { class: "label side" }, text), select(choices, current, (value) => {
      address.set({ [key]: value });
      then();
    }, { "aria-label": text }));
  const columns = data.columns.map(({ name }) => [name, name]);
  const settings = html("div", { class: "row map-settings" },
    columns.length > 0 && choice("Colour by", "colour", columns, colourColumn().name, recolour),
    choice("Layout", "layout", LAYOUTS, layout(), () => maps.forEach(({ picture }) => picture.refresh())));
  recolour();
  return [
    html("div", { class: "row spread" }, settings, html("p", { class: "muted" }, extent())),
    legend,
    html("div", { class: "atlas" },
      html("section", { class: "card", "aria-label": "Chosen example" }, chosen.element),
      html("div", { class: "maps" }, maps.map(({ element }) => element))),
  ];
}

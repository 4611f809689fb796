// The swap grid: each cell takes some subspaces from its column's example, and the rest from its row's.

import * as address from "./address.js";
import { naming, positions } from "./boxes.js";
import { button, html, put, short } from "./dom.js";
import { showExample } from "./media.js";
import { panel } from "./panel.js";
import { predict, predicted } from "./predictions.js";
import { columnOf, data, hasValues, model, subspaceName } from "./served.js";
import { ask } from "./server.js";
import { card, described, hint } from "./workbench.js";

const SIDE = 5;
const BOXES = { rows: "Positions of the rows", columns: "Positions of the columns" };
const COMPACT = { compact: true };

const listed = (key) => address.get(key).split(/[\s,]+/).filter(Boolean);
const swapped = (wanted) => model.subspaces.filter(({ name }) => listed("swap").includes(name) === wanted);

/** Positions that differ as far as may be in the columns that these subspaces read. */
function varied(subspaces, places) {
  const columns = subspaces.map(columnOf).filter(Boolean), chosen = [];
  const repeats = (place) => chosen.flatMap((other) => columns.filter(({ values }) => values[other] === values[place])).length;
  while (chosen.length < Math.min(SIDE, places.length)) {
    const left = places.filter((place) => !chosen.includes(place));
    chosen.push(left.reduce((best, place) => (repeats(place) < repeats(best) ? place : best)));
  }
  return chosen.map((place) => data.positions[place]).join(",");
}

function drawExamples(key) {
  const places = data.positions.map((_, place) => [key(place), place]).sort((a, b) => a[0] - b[0]).map(([, place]) => place);
  return { rows: varied(swapped(false), places), columns: varied(swapped(true), places.toReversed()) };
}

async function heading(scope, position, subspaces, signal) {
  const { columns } = await ask(`data/${position}`, null, signal);
  const cells = subspaces.map(columnOf).filter(Boolean).map(({ name, kind }) =>
    kind === "numbers" && Number(columns[name]) ? short(Number(columns[name])) : columns[name]);
  const caption = html("span", { class: "muted" }, cells.filter(Boolean).join(", ") || `#${position}`);
  const [values] = await predict([position], signal);
  return html("th", { scope }, await showExample(position, signal), caption, predicted(values, COMPACT));
}

async function table(signal) {
  const [rows, columns] = Object.entries(BOXES).map(([key, box]) => positions(address.get(key), box));
  if (!rows.length || !columns.length) return hint("Give positions for the rows and the columns.");
  if (rows.length * columns.length > model.limits.batch) {
    throw new Error(`That makes ${rows.length * columns.length} cells, and the limit is ${model.limits.batch}. Give fewer rows or columns.`);
  }
  const take = Object.fromEntries(swapped(true).map(({ name }) => [name, rows.flatMap(() => columns)]));
  const examples = rows.flatMap((row) => columns.map(() => row));
  const { outputs, descriptions } = await ask("transfer", { examples, take, describe: true }, signal)
    .catch(naming(examples.map(() => BOXES.rows), () => BOXES.columns));
  const headings = (scope, own, subspaces) => Promise.all(own.map((at) => heading(scope, at, subspaces, signal)));
  const [above, beside] = await Promise.all([headings("col", columns, swapped(true)), headings("row", rows, swapped(false))]);
  const cell = (row, column, at = row * columns.length + column) =>
    html("td", {}, described(outputs[at], descriptions[at], `row ${row + 1}, column ${column + 1}`, COMPACT));
  const names = (subspaces) => (subspaces.length ? subspaces.map(subspaceName) : "nothing");
  return [
    html("p", { class: "row muted" }, "Rows give", names(swapped(false)), html("span", {}, "and columns give"), names(swapped(true))),
    html("div", { class: "scrolls" }, html("table", { class: "swaps" },
      html("thead", {}, html("tr", {}, html("td"), above)),
      html("tbody", {}, beside.map((head, row) => html("tr", {}, head, columns.map((_, column) => cell(row, column))))))),
    hasValues && hint("A tinted label is what the model predicts for the example or output above it."),
  ];
}

export function grid() {
  if (address.get("swap") === null) address.set({ swap: model.opening.subspace });
  const scattered = (place) => (place * 0.618034) % 1; // the same each time, and not in the file's order
  if (address.get("rows") === null || address.get("columns") === null) address.set(drawExamples(scattered));
  const result = panel(table), fields = html("div", { class: "stack" });

  function change(changes) {
    address.set(changes);
    result.refreshSoon();
  }

  function checkbox(subspace) {
    const onchange = ({ target }) => {
      const others = listed("swap").filter((name) => name !== subspace.name);
      change({ swap: (target.checked ? [...others, subspace.name] : others).join(",") });
    };
    const box = html("input", { type: "checkbox", checked: swapped(true).includes(subspace), onchange });
    return html("label", { class: "field" }, box, subspaceName(subspace));
  }

  const field = ([key, text]) => html("label", { class: "stack tight" }, html("span", { class: "label" }, text),
    html("input", { type: "text", value: address.get(key), placeholder: "1-5, 8", oninput: ({ target }) => change({ [key]: target.value }) }));
  const showFields = () => put(fields, Object.entries(BOXES).map(field));
  const shuffle = button("Draw other examples", () => (change(drawExamples(Math.random)), showFields()), { class: "primary" });
  const boxes = html("div", { class: "stack tight", role: "group", "aria-label": "Take from the columns" },
    html("span", { class: "label" }, "Take from the columns"), model.subspaces.map(checkbox));
  return html("div", { class: "workbench result-first" }, card("Swap", boxes, showFields(), shuffle), card("Grid", result.element));
}

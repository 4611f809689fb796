// A column as a colour for each point, and the legend that explains them.

import { button, byValue, html, short } from "./dom.js";

const PALETTE = ["#3b7ddd", "#ef8a17", "#1fa37a", "#e0484f", "#9461d9", "#97683f", "#e673b8", "#a6a820", "#26b6cf", "#55627f"];
const RAMP = ["#5a3d9a", "#3672b0", "#1f9e89", "#7bc950", "#f0c419"];
const NONE = "#a9abb8";

function swatch(colour, kind = "swatch") {
  const element = html("span", { class: kind });
  element.style.background = colour;
  return element;
}

function byNumber(values) {
  const known = values.filter((value) => value !== null);
  const low = Math.min(...known), high = Math.max(...known);

  function colour(value) {
    const at = ((value - low) / (high - low || 1)) * (RAMP.length - 1), stop = Math.min(Math.floor(at), RAMP.length - 2);
    return value === null ? NONE : `color-mix(in srgb, ${RAMP[stop + 1]} ${100 * (at - stop)}%, ${RAMP[stop]})`;
  }

  const ramp = [short(low), swatch(`linear-gradient(to right, ${RAMP})`, "ramp"), short(high)];
  return { colours: values.map(colour), legend: [ramp, known.length < values.length && [swatch(NONE), "blank"]] };
}

/** The commonest labels get colours. Pressing one in the legend calls `spotlight` with which points have it. */
function byLabel(values, spotlight) {
  const groups = [...Map.groupBy(values.filter((value) => value !== null), (value) => value)];
  const common = groups.sort((a, b) => b[1].length - a[1].length).slice(0, PALETTE.length).map(([label]) => label);
  common.sort(byValue);
  const colours = values.map((value) => PALETTE[common.indexOf(value)] ?? NONE);
  const rest = [groups.length > common.length && `${groups.length - common.length} more`, values.includes(null) && "blank"];

  function entry(label, colour) {
    const element = button([swatch(colour), html("span", {}, label)], () => {
      const on = element.ariaPressed === "false";
      for (const other of legend) other.ariaPressed = String(on && other === element);
      spotlight(colours.map((own) => !on || own === colour));
    }, { "aria-pressed": "false", title: label });
    return element;
  }

  const legend = common.map((label, at) => entry(label, PALETTE[at]));
  if (rest.some(Boolean)) legend.push(entry(rest.filter(Boolean).join(", or "), NONE));
  return { colours, legend };
}

export function colouring(column, spotlight) {
  if (!column) return { colours: [], legend: [] };
  return column.kind === "numbers" ? byNumber(column.values) : byLabel(column.values, spotlight);
}

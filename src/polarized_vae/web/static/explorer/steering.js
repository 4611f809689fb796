// The controls of Mix: for each subspace, an exemplar or a value.

import * as address from "./address.js";
import { exemplarBox, given } from "./boxes.js";
import { byValue, html, select, short, slider } from "./dom.js";
import { picker } from "./picker.js";
import { hasValues, model, ofText, subspaceName, takesExemplar } from "./served.js";

const isNumeric = ({ values }) => typeof values[0] === "number";
const chosenStrength = () => address.number("strength", model.limits.strength, 1);

function valueField(subspace, onchoose) {
  const { name, values } = subspace;
  const chosen = address.get(`to.${name}`) ?? "", label = { "aria-label": `Value for ${name}` };
  if (!isNumeric(subspace)) {
    return select([["", "Keep its own"], ...values.toSorted(byValue).map((value) => [value, value])], chosen, onchoose, label);
  }
  const placeholder = `${short(values[0])} to ${short(values.at(-1))}`;
  const oninput = (event) => onchoose(event.target.value);
  return html("input", { type: "number", step: "any", value: chosen, placeholder, oninput, ...label });
}

function subspaceControl(subspace, onchange) {
  const { name } = subspace;
  const texts = {
    label: exemplarBox(name),
    heading: [html("span", { class: "muted" }, "Exemplar for "), subspaceName(subspace)],
    placeholder: ofText ? "Blank keeps its own." : "A position, or blank",
  };
  const value = subspace.values.length > 0 && valueField(subspace, (chosen) => {
    exemplar.clear();
    address.set({ [`to.${name}`]: chosen || null });
    onchange();
  });
  const exemplar = picker(`take.${name}`, texts, () => {
    if (value) value.value = "";
    address.set({ [`to.${name}`]: null });
    onchange();
  });
  return html("div", { class: "stack tight" }, exemplar.element, value && beside("or set to", value));
}

const beside = (text, control) => html("div", { class: "field" }, html("span", { class: "muted side" }, text), control);

export function controls(onchange) {
  const range = { max: 3, step: 0.1, value: chosenStrength(), format: (value) => `×${value.toFixed(1)}` };
  const strength = slider("Strength", range, (value) => {
    address.set({ strength: value });
    onchange();
  });
  const offered = model.subspaces.filter((subspace) => takesExemplar(subspace) || address.get(`take.${subspace.name}`));
  return [offered.map((subspace) => subspaceControl(subspace, onchange)), hasValues && beside("Strength", strength)];
}

/** The part of a transfer request that these controls set. */
export function settings() {
  function filled(prefix, convert) {
    const written = model.subspaces.map((subspace) => [subspace, address.get(`${prefix}.${subspace.name}`)]);
    const entries = written.filter(([, text]) => text?.trim()).map(([subspace, text]) => [subspace.name, convert(text, subspace)]);
    return Object.fromEntries(entries);
  }

  return {
    take: filled("take", (text, { name }) => given(text, exemplarBox(name))),
    to: filled("to", (text, subspace) => (isNumeric(subspace) ? Number(text) : text)),
    strength: chosenStrength(),
  };
}

// Move: from one example towards another, with a slider for each subspace.

import * as address from "./address.js";
import { given, naming } from "./boxes.js";
import { html, slider } from "./dom.js";
import { panel } from "./panel.js";
import { picker } from "./picker.js";
import { model, ofText, subspaceName } from "./served.js";
import { ask, Outage } from "./server.js";
import { card, described, hint, oneOutput, treeCard, workbench } from "./workbench.js";

const SLIDING_PAUSE = 40; // milliseconds
const STEPS = 5;

const share = (name) => address.number(`share.${name}`, 1, 0);
const percent = (value) => `${Math.round(100 * value)}%`;

function ends() {
  const [start, end] = [address.get("text"), address.get("end")];
  return start.trim() && end.trim() ? { start: given(start, "From"), end: given(end, "To") } : null;
}

async function walk(subspace, between, signal) {
  const asked = { ...between, steps: STEPS, subspace: subspace.name, describe: true };
  const { outputs, descriptions } = await ask("interpolate", asked, signal);
  const step = (output, at) => {
    const way = percent(at / (STEPS - 1));
    const shown = described(output, descriptions[at], `${subspace.name} at ${way}`, { compact: !ofText });
    return html("li", {}, html("span", { class: "muted" }, way), html("div", { class: ofText && "row" }, shown));
  };
  return html("div", { class: "stack tight" },
    html("h3", {}, subspaceName(subspace)),
    html("ol", { class: ofText ? "walk" : "walk of-tiles" }, outputs.map(step)));
}

export function move() {
  if (address.get("end") === null) address.set({ end: model.opening.other, [`share.${model.opening.subspace}`]: 0.75 });
  const parses = treeCard();

  const result = panel(parses.following(async (signal) => {
    const between = ends();
    if (!between) {
      parses.draw([]);
      return hint("Fill in both ends.");
    }
    const shares = Object.fromEntries(model.subspaces.map(({ name }) => [name, share(name)]));
    const { output, description } = await ask("blend", { ...between, shares, describe: true }, signal).catch(naming(["From", "To"]));
    parses.draw([["From", between.start], ["Output", output], ["To", between.end]]);
    return oneOutput(output, description);
  }), { "aria-live": "polite" });

  async function eachAlone(signal) {
    const between = ends();
    return between && Promise.all(model.subspaces.map((subspace) => walk(subspace, between, signal)));
  }

  const walks = panel((signal) => eachAlone(signal).catch((error) => {
    if (error instanceof Outage) throw error;
    return hint("The two ends are needed first."); // the output above names the fault
  }));

  function subspaceSlider(subspace) {
    const range = { max: 1, step: 0.05, value: share(subspace.name), format: percent };
    return html("div", {}, html("span", { class: "label" }, subspaceName(subspace)), slider(subspace.name, range, (value) => {
      address.set({ [`share.${subspace.name}`]: value });
      result.refresh(SLIDING_PAUSE);
    }));
  }

  const changed = () => [result, walks].forEach((each) => each.refreshSoon());
  const fields = [picker("text", { label: "From" }, changed), picker("end", { label: "To" }, changed)];
  const inputs = card("Move", fields.map(({ element }) => element), model.subspaces.map(subspaceSlider));
  const outputs = html("div", { class: "stack" }, card("Output", result.element), card("Each subspace alone", walks.element));
  return workbench(inputs, outputs, parses);
}

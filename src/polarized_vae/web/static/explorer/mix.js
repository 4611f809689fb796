// Mix: one example, with any of its subspaces taken from elsewhere.

import * as address from "./address.js";
import { candidateList } from "./candidates.js";
import { panel } from "./panel.js";
import { picker } from "./picker.js";
import { given, ofText } from "./served.js";
import { ask } from "./server.js";
import { controls, settings } from "./steering.js";
import { card, hint, oneOutput, treeCard, workbench } from "./workbench.js";

const CANDIDATES = 5;

export function mix() {
  const parses = treeCard();

  const result = panel(parses.following(async (signal) => {
    const text = address.get("text"), asked = { texts: [given(text)], ...settings() };
    if (!text.trim()) {
      parses.draw([]);
      return hint(ofText ? "Type a sentence, or draw one at random." : "Choose an example.");
    }
    if (!ofText) return oneOutput((await ask("transfer", asked, signal)).outputs[0]);

    const [candidates] = (await ask("transfer", { ...asked, count: CANDIDATES }, signal)).candidates;
    const exemplars = Object.entries(asked.take).map(([name, exemplar]) => [`Exemplar for ${name}`, exemplar]);
    const choose = (rank) => {
      address.set({ pick: rank ? rank + 1 : null });
      parses.draw([["Sentence", text], ...exemplars, [`Candidate ${rank + 1}`, candidates[rank].text]]);
    };
    if (!candidates.length) return hint("No candidate came to an end. Try a shorter sentence.");
    const picked = address.get("pick") - 1, chosen = candidates[picked] ? picked : 0;
    choose(chosen);
    return candidateList(candidates, chosen, choose);
  }));

  function changed() {
    address.set({ pick: null });
    result.refreshSoon();
  }

  const source = picker("text", { label: ofText ? "Sentence" : "Example" }, changed);
  const inputs = card("Mix", source.element, controls(changed));
  return workbench(inputs, card(ofText ? "Candidates" : "Output", result.element), parses);
}

// Mix: one example, with any of its subspaces taken from elsewhere.

import * as address from "./address.js";
import { candidateCount, exemplarBox, given, naming } from "./boxes.js";
import { candidateList } from "./candidates.js";
import { panel } from "./panel.js";
import { picker } from "./picker.js";
import { ofText } from "./served.js";
import { ask } from "./server.js";
import { controls, settings } from "./steering.js";
import { card, hint, oneOutput, treeCard, workbench } from "./workbench.js";

const BOX = ofText ? "Sentence" : "Example";

export function mix() {
  const parses = treeCard();

  const result = panel(parses.following(async (signal) => {
    const text = address.get("text");
    if (!text.trim()) {
      parses.draw([]);
      return hint(ofText ? "Type a sentence, or draw one at random." : "Choose an example.");
    }
    const asked = { texts: [given(text, BOX)], ...settings() };
    const transfer = (more) => ask("transfer", { ...asked, ...more }, signal).catch(naming([BOX]));
    if (!ofText) {
      const { outputs, descriptions } = await transfer({ describe: true });
      return oneOutput(outputs[0], descriptions[0]);
    }

    const [candidates] = (await transfer({ count: candidateCount([text, ...Object.values(asked.take)]) })).candidates;
    const exemplars = Object.entries(asked.take).map(([name, exemplar]) => [exemplarBox(name), exemplar]);
    const choose = (rank) => {
      address.set({ pick: rank ? rank + 1 : null });
      parses.draw([[BOX, text], ...exemplars, [`Candidate ${rank + 1}`, candidates[rank]?.text ?? ""]]);
    };
    const picked = address.get("pick") - 1, chosen = candidates[picked] ? picked : 0;
    choose(chosen);
    return candidateList(candidates, signal, chosen, choose);
  }));

  function changed() {
    address.set({ pick: null });
    result.refreshSoon();
  }

  const inputs = card("Mix", picker("text", { label: BOX }, changed).element, controls(changed));
  return workbench(inputs, card(ofText ? "Candidates" : "Output", result.element), parses);
}

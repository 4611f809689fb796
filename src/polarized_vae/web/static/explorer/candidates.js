// Ranked candidates, with what became of each word.

import { html, put } from "./dom.js";

const TAGS = { kept: "span", recast: "i", dropped: "del", added: "ins" };

const marked = (pieces) => pieces.map(([text, mark]) => (mark ? html(TAGS[mark], { class: mark }, text) : text));

function key(candidates) {
  const recast = candidates.some(({ marks }) => [...marks.source, ...marks.output].some(([, mark]) => mark === "recast"));
  const always = ["kept", "added", "dropped"].map((mark) => [mark, mark]);
  return html("p", { class: "key row muted" }, marked(always), recast && marked([["grammar, or another form", "recast"]]));
}

function scoreParts({ scores }) {
  const counted = Object.entries(scores).filter(([, value]) => value);
  return counted.map(([name, value]) => `${name.replaceAll("_", " ")}: ${value}`).join("\n");
}

/** The source above the list is marked for the chosen candidate. */
export function candidateList(candidates, chosen, onchoose) {
  const source = html("p", { class: "source", dir: "auto" }, marked(candidates[chosen].marks.source));

  function item(candidate, rank) {
    const onchange = () => {
      put(source, marked(candidate.marks.source));
      onchoose(rank);
    };
    const lost = candidate.dropped.map((word) => html("del", { class: "dropped" }, word));
    return html("label", { class: "candidate" },
      html("input", { type: "radio", name: "candidate", class: "visually-hidden", checked: rank === chosen, onchange }),
      html("span", { class: "rank" }, rank + 1),
      html("span", { class: "row" },
        html("span", { class: "wording", dir: "auto" }, marked(candidate.marks.output)),
        lost.length > 0 && html("span", { class: "row muted" }, lost)),
      html("span", { class: "score muted", title: scoreParts(candidate) }, candidate.score.toFixed(1).replace("-", "−")));
  }

  return [source, html("div", { role: "radiogroup", "aria-label": "Candidates" }, candidates.map(item)), key(candidates)];
}

// Ranked candidates, with what became of each word.

import { copyButton } from "./copy.js";
import { html, put, short } from "./dom.js";
import { predict, predicted } from "./predictions.js";

const TAGS = { kept: "span", recast: "i", dropped: "del", added: "ins" };

const signed = (text) => text.replace("-", "−");

export const marked = (pieces) => pieces.map(([text, mark]) => (mark ? html(TAGS[mark], { class: mark }, text) : text));

export function droppedWords({ source }) {
  const lost = source.filter(([, mark]) => mark === "dropped");
  return lost.length > 0 && html("span", { class: "lost row muted" }, marked(lost));
}

function key(candidates) {
  const recast = candidates.some(({ marks }) => [...marks.source, ...marks.output].some(([, mark]) => mark === "recast"));
  const always = ["kept", "added", "dropped"].map((mark) => [mark, mark]);
  return html("p", { class: "key row muted" }, marked(always), recast && marked([["grammar, or another form", "recast"]]));
}

function scoreParts({ scores }, rank) {
  const counted = Object.entries(scores).filter(([, value]) => value);
  const parts = counted.map(([name, value]) => `${name.replaceAll("_", " ")} ${signed(short(value))}`);
  return parts.length > 0 && `Candidate ${rank + 1}: ${parts.join(" · ")}`;
}

const unchanged = ({ text, reason }) => [
  html("p", { class: "note", role: "status" }, html("strong", {}, "Unchanged. "), reason),
  html("p", { class: "wording unchanged", dir: "auto" }, text),
];

/** The source above the list is marked for the chosen candidate, and the parts below are of its score. */
export async function candidateList(candidates, signal, chosen = 0, onchoose = () => {}) {
  if (!candidates.length) return html("p", { class: "muted" }, "No candidate came to an end. Try a shorter sentence.");
  if (candidates[0].reason) return unchanged(candidates[0]);
  const values = await predict(candidates.map(({ text }) => text), signal), checked = candidates[0].confidence != null;
  const source = html("p", { class: "source", dir: "auto" }), parts = html("p", { class: "parts muted" });

  function explain(rank) {
    put(source, marked(candidates[rank].marks.source));
    put(parts, scoreParts(candidates[rank], rank));
  }

  function item({ text, marks, score, confidence }, rank) {
    const onchange = () => (explain(rank), onchoose(rank));
    return html("div", { class: "candidate" },
      html("label", {},
        html("input", { type: "radio", name: "candidate", class: "visually-hidden", checked: rank === chosen, onchange }),
        html("span", { class: "rank" }, rank + 1),
        html("span", { class: "row" },
          html("span", { class: "wording", dir: "auto" }, marked(marks.output)), droppedWords(marks), predicted(values[rank])),
        html("span", { class: "score muted" }, checked ? `${Math.floor(100 * confidence)}%` : signed(score.toFixed(1)))),
      copyButton(text, `Copy candidate ${rank + 1}`));
  }

  explain(chosen);
  const heading = checked ? "Confidence that it is natural and means the same" : "Score, higher is better";
  return [
    source,
    html("div", { role: "radiogroup", "aria-label": "Candidates" }, html("p", { class: "score-heading muted" }, heading), candidates.map(item)),
    parts,
    key(candidates),
  ];
}

// The page behind a private link: one example at a time. The address says which, after its #.

import { questionCard } from "./questions.js";
import { fetchBallot, Outbox } from "./server.js";

const $ = (id) => document.getElementById(id);
const cards = () => [...$("questions").children];

let examples = []; // a question's `chosen` is what the server has saved
let shown;
let refusal = ""; // stays up until the rater answers again

const outbox = new Outbox({
  saved({ example, question, output }) {
    numbered(example).questions[question].chosen = output;
    $("error").textContent = refusal;
    showProgress();
  },
  refused({ example }, reason) {
    $("error").textContent = refusal = `An answer to example ${example} was not saved. ${reason}`;
    show(shown);
  },
  delayed(_, reason) {
    $("error").textContent = `Your latest answers are not saved yet. ${reason} Keep this page open: it tries again.`;
  },
});

const numbered = (number) => examples.find((example) => example.number === number);
const saved = (example) => Object.values(example.questions).every(({ chosen }) => chosen !== null);
const answered = (example) => Object.keys(example.questions).every((name) => answer(example, name) !== null);

function answer(example, name) {
  const unsaved = outbox.waiting.findLast((vote) => vote.example === example.number && vote.question === name);
  return unsaved ? unsaved.output : example.questions[name].chosen;
}

// Past the last example come those that were skipped.
const following = () =>
  examples[examples.indexOf(shown) + 1] ?? examples.find((example) => example !== shown && !answered(example));
const preceding = () => examples[examples.indexOf(shown) - 1];

function go(example) {
  if (!example) return;
  history.replaceState(null, "", `#${example.number}`);
  show(example);
  $("heading").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function show(example) {
  shown = example;
  $("heading").textContent = `Example ${example.number}`;
  const names = Object.keys(example.questions);
  $("questions").replaceChildren(...names.map((name) => questionCard(example, name, answer(example, name))));
  mark(cards().find((card) => !card.querySelector(":checked")) ?? cards()[0]);
  showProgress();
}

function mark(current) {
  for (const card of cards()) card.classList.toggle("current", card === current);
}

function showProgress() {
  const done = examples.filter(saved).length;
  const complete = done === examples.length && !outbox.waiting.length;
  Object.assign($("progress"), { max: examples.length, value: done, hidden: false });
  $("count").textContent = `${done} of ${examples.length} saved`;
  $("saving").textContent = outbox.waiting.length ? "Saving…" : "";
  if (complete && $("finished").hidden) {
    $("finished").hidden = false;
    scrollTo(0, 0);
  }
  $("previous").disabled = !preceding();
  $("next").disabled = !following();
  $("next").classList.toggle("primary", answered(shown) && !$("next").disabled);
  examples.forEach((example, position) => {
    const link = $("examples").children[position];
    link.classList.toggle("done", saved(example));
    link.ariaLabel = `Example ${example.number}, ${saved(example) ? "done" : "to do"}`;
    link.ariaCurrent = example === shown;
  });
}

function onAnswer({ target }) {
  if (refusal) $("error").textContent = refusal = "";
  outbox.send({ example: shown.number, question: target.name, output: target.value });
  showProgress();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const key = event.key.toLowerCase();
  if (key === "n" || (key === "enter" && event.target.matches("input"))) go(following());
  else if (key === "p") go(preceding());
  else if (/^[1-9]$/.test(key)) pick(key - 1);
}

function pick(position) {
  const card = document.querySelector(".question.current");
  const input = card?.querySelectorAll("input")[position];
  if (!input) return;
  input.click();
  const after = card.nextElementSibling;
  (after?.querySelector(":checked") ?? after?.querySelector("input") ?? $("next")).focus();
  mark(after);
}

function start(ballot) {
  examples = ballot.examples;
  if (ballot.role === "organiser") document.title = $("title").textContent = "Break ties";
  $(`for-${ballot.role}`).hidden = false;
  $(examples.length ? "ballot" : "no-ties").hidden = false;
  if (!examples.length) return;
  for (const { number } of examples) {
    $("examples").append(Object.assign(document.createElement("a"), { href: `#${number}`, textContent: number }));
  }
  const addressed = () => numbered(Number(location.hash.slice(1)));
  show(addressed() ?? examples.find((example) => !saved(example)) ?? examples[0]);
  addEventListener("hashchange", () => go(addressed()));
  addEventListener("keydown", onKey);
  $("questions").addEventListener("change", onAnswer);
  $("questions").addEventListener("focusin", ({ target }) => mark(target.closest(".question")));
  $("previous").addEventListener("click", () => go(preceding()));
  $("next").addEventListener("click", () => go(following()));
}

await fetchBallot().then(start, (error) => ($("error").textContent = error.message));
$("loading").hidden = true;

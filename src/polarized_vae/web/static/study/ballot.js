// The page behind a private link: one example at a time. The address says which, after its #.

import { questionCard } from "./questions.js";
import { fetchBallot, Outbox } from "./server.js";

const DOUBLE_TAP_MS = 600;
const SYNC_MS = 10000;

const $ = (id) => document.getElementById(id);
const cards = () => [...$("questions").children];

let examples = []; // a question's `chosen` is what the server has saved
let shown;
let refusal = ""; // stays up until the rater answers again
let cast = 0; // votes made on this page
let provisional = false; // whether the raters can still change the ties
let moving;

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
  toTop();
}

// The page moves under the finger, so the second half of a double tap would land on some answer.
function toTop() {
  scrollTo(0, 0);
  $("ballot").classList.add("moving");
  clearTimeout(moving);
  moving = setTimeout(() => $("ballot").classList.remove("moving"), DOUBLE_TAP_MS);
}

// The same link may be open on another device.
async function sync() {
  if (document.hidden || outbox.waiting.length) return;
  const before = cast, ballot = await fetchBallot().catch(() => null); // a vote reports any fault
  if (!ballot || cast !== before) return;
  const latest = new Map(ballot.examples.map(({ number, questions }) => [number, questions]));
  for (const { number, questions } of examples) {
    for (const name in questions) questions[name].chosen = latest.get(number)?.[name]?.chosen ?? null;
  }
  for (const input of $("questions").querySelectorAll("input")) input.checked = input.value === answer(shown, input.name);
  showProgress();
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
  const complete = done === examples.length && !outbox.waiting.length && !provisional;
  Object.assign($("progress"), { max: examples.length, value: done, hidden: false });
  $("count").textContent = `${done} of ${examples.length} saved`;
  $("saving").textContent = outbox.waiting.length ? "Saving…" : "";
  if (complete && $("finished").hidden) {
    $("finished").hidden = false;
    toTop();
  }
  $("finished").classList.toggle("withdrawn", !complete);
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

// On a click and not a change: an answer that looks chosen may have been replaced from elsewhere.
function onAnswer({ target }) {
  if (!target.matches("input")) return;
  cast += 1;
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
  provisional = ballot.unfinished_raters > 0;
  $("provisional").hidden = !provisional;
  $("unfinished").textContent = ballot.unfinished_raters;
  $(examples.length ? "ballot" : "no-ties").hidden = false;
  if (!examples.length) return;
  for (const { number } of examples) {
    $("examples").append(Object.assign(document.createElement("a"), { href: `#${number}`, textContent: number }));
  }
  const addressed = () => numbered(Number(location.hash.slice(1)));
  show(addressed() ?? examples.find((example) => !saved(example)) ?? examples[0]);
  addEventListener("hashchange", () => go(addressed()));
  addEventListener("keydown", onKey);
  addEventListener("focus", sync);
  document.addEventListener("visibilitychange", sync);
  setInterval(sync, SYNC_MS);
  $("questions").addEventListener("click", onAnswer);
  $("questions").addEventListener("focusin", ({ target }) => mark(target.closest(".question")));
  $("previous").addEventListener("click", () => go(preceding()));
  $("next").addEventListener("click", () => go(following()));
}

await fetchBallot().then(start, (error) => ($("error").textContent = error.message));
$("loading").hidden = true;

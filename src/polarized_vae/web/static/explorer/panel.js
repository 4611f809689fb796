import { button, html, put } from "./dom.js";

const TYPING_PAUSE = 200; // milliseconds

/**
 * A place for an answer. `load(signal)` gives its content; while that runs the panel shows waiting, and if
 * it throws, the error. A new `refresh` cancels the one before, so a stale answer is never shown.
 */
export function panel(load, attributes = {}) {
  const content = html("div", { class: "content stack" });
  const waiting = html("span", { class: "waiting", role: "status" });
  const element = html("div", { class: "panel", ...attributes }, waiting, content);
  let running, timer;

  function setWaiting(busy) {
    content.setAttribute("aria-busy", busy);
    put(waiting, busy && "Working…");
  }

  async function run(signal) {
    const retry = button("Try again", () => refresh());
    const failure = (error) => html("div", { class: "error row spread", role: "alert" }, html("p", {}, error.message), retry);
    const result = await load(signal).catch(failure);
    if (signal.aborted) return;
    put(content, result);
    setWaiting(false);
  }

  function refresh(pause = 0) {
    running?.abort();
    running = new AbortController();
    clearTimeout(timer);
    timer = setTimeout(run, pause, running.signal);
    setWaiting(true);
  }

  refresh();
  return { element, refresh, refreshSoon: () => refresh(TYPING_PAUSE) };
}

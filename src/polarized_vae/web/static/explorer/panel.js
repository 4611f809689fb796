import { html, put } from "./dom.js";
import { report, withdraw } from "./notice.js";
import { Outage } from "./server.js";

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
    const result = await load(signal).catch((error) => {
      if (!(error instanceof Outage)) return html("p", { class: "error", role: "alert" }, error.message);
      if (!signal.aborted && element.isConnected) report(error, refresh);
      return null;
    });
    if (signal.aborted) return;
    put(content, result);
    setWaiting(false);
  }

  function refresh(pause = 0) {
    withdraw(refresh);
    running?.abort();
    running = new AbortController();
    clearTimeout(timer);
    timer = setTimeout(run, pause, running.signal);
    setWaiting(true);
  }

  refresh();
  return { element, refresh, refreshSoon: () => refresh(TYPING_PAUSE) };
}

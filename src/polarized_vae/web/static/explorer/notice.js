// The page's one notice. However many panels an outage hits, it is reported once, with one retry.

import { button, html, put } from "./dom.js";

const place = document.getElementById("notice");
const retries = new Set();

export function report(outage, retry) {
  retries.add(retry);
  const again = outage.mayPass && button("Try again", () => [...retries].forEach((each) => each()));
  put(place, html("div", { class: "error row spread", role: "alert" }, html("p", {}, outage.message), again));
}

export function withdraw(retry) {
  if (retries.delete(retry) && !retries.size) put(place);
}

/** Replaces any report. With no text, the notice goes. */
export function announce(text) {
  retries.clear();
  put(place, text && html("p", { class: "note", role: "status" }, text));
}

import * as address from "./address.js";
import { html, put } from "./dom.js";
import { grid } from "./grid.js";
import { map } from "./map.js";
import { mix } from "./mix.js";
import { move } from "./move.js";
import { announce } from "./notice.js";
import { rewrite } from "./rewrite.js";
import { model, ofText } from "./served.js";
import { wasReloaded } from "./server.js";

const VIEWS = { ...(model.paraphrases && { rewrite }), ...(!ofText && { grid }), mix, move, map };

function openWithExample() {
  const { text, other, subspace, value } = model.opening;
  address.set({ text, ...(value === null ? { [`take.${subspace}`]: other } : { [`to.${subspace}`]: value }) });
}

function tab(name) {
  // The state changes without a redraw, so the link is brought up to date just before any use of it.
  const update = () => link.setAttribute("href", address.linkTo({ view: name }));
  const events = { onclick: update, onfocus: update, onpointerdown: update };
  const link = html("a", { href: `#view=${name}`, "data-view": name, ...events }, name[0].toUpperCase() + name.slice(1));
  return link;
}

export function start(place) {
  const tabs = Object.keys(VIEWS).map(tab);

  function draw() {
    announce();
    if (address.get("text") === null) openWithExample();
    const current = tabs.find((link) => link.dataset.view === address.get("view")) ?? tabs[0];
    for (const link of tabs) link.setAttribute("aria-current", link === current && "page");
    document.title = `${current.textContent} · ${model.name} · polarized-vae`;
    put(place, VIEWS[current.dataset.view]());
  }

  put(document.getElementById("views"), tabs);
  put(document.getElementById("model"), model.name);
  addEventListener("hashchange", draw);
  const isFresh = address.get("text") === null;
  draw();
  if (wasReloaded) announce("The server was restarted, so the page has loaded its model and data again.");
  if (isFresh) place.querySelector(".rewriting textarea")?.select(); // a paste replaces the example
}

import * as address from "./address.js";
import { html, put } from "./dom.js";
import { grid } from "./grid.js";
import { map } from "./map.js";
import { mix } from "./mix.js";
import { move } from "./move.js";
import { model, ofText } from "./served.js";

const VIEWS = ofText ? { mix, move, map } : { grid, mix, move, map };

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
    if (address.get("text") === null) openWithExample();
    const current = tabs.find((link) => link.dataset.view === address.get("view")) ?? tabs[0];
    for (const link of tabs) link.setAttribute("aria-current", link === current && "page");
    document.title = `${current.textContent} · ${model.name} · polarized-vae`;
    put(place, VIEWS[current.dataset.view]());
  }

  put(document.getElementById("views"), tabs);
  put(document.getElementById("model"), model.name);
  addEventListener("hashchange", draw);
  draw();
}

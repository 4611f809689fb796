// A scatter plot that works by pointer and by keyboard. Points are known by their place in the list.

import { html, put, svg } from "./dom.js";

const WIDTH = 560, HEIGHT = 380, MARGIN = 16, REACH = 24;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function plot(points, label, { describe, onchoose }) {
  const spots = points.map(([x, y]) => [MARGIN + x * (WIDTH - 2 * MARGIN), HEIGHT - MARGIN - y * (HEIGHT - 2 * MARGIN)]);
  const radius = points.length > 400 ? 3.2 : 5.5;
  const circle = (place, grow, kind) => svg("circle", { cx: spots[place][0], cy: spots[place][1], r: radius + grow, class: kind });
  const dots = spots.map((_, place) => circle(place, 0, "dot"));
  const links = svg("g"), ring = svg("g"), caption = html("p", { class: "caption", dir: "auto", "aria-live": "polite" });
  let cursor = -1, chosen = -1, lit = [];

  /** The lit place whose offset from [x, y] costs least, or -1 if every cost is infinite. */
  function cheapest([x, y], cost) {
    const costs = spots.map((spot, place) => (lit[place] === false ? Infinity : cost(spot[0] - x, spot[1] - y)));
    const least = Math.min(...costs);
    return least === Infinity ? -1 : costs.indexOf(least);
  }

  function pointAt(place) {
    if (place === cursor) return;
    cursor = place;
    put(ring, place >= 0 && circle(place, 3, "cursor"));
    put(caption, place >= 0 && describe(place));
  }

  function underPointer({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
    return cheapest([x, y], (dx, dy) => (Math.hypot(dx, dy) < REACH ? Math.hypot(dx, dy) : Infinity));
  }

  function onkeydown(event) {
    const direction = DIRECTIONS[event.key];
    if (!direction && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (cursor < 0) return pointAt(chosen >= 0 ? chosen : cheapest([WIDTH / 2, HEIGHT / 2], Math.hypot));
    if (!direction) return onchoose(cursor);
    const next = cheapest(spots[cursor], (dx, dy) => {
      const ahead = dx * direction[0] + dy * direction[1], aside = dx * direction[1] + dy * direction[0];
      return ahead > 0 ? ahead + 2 * Math.abs(aside) : Infinity;
    });
    if (next >= 0) pointAt(next);
  }

  const picture = svg("svg", {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "application",
    tabindex: 0,
    "aria-label": `${label}. Arrow keys move between points, and Enter chooses one.`,
    onkeydown,
    onpointermove: (event) => pointAt(underPointer(event)),
    onpointerleave: () => pointAt(-1),
    onblur: () => pointAt(-1),
    onclick: (event) => underPointer(event) >= 0 && onchoose(underPointer(event)),
  }, dots, links, ring);

  return {
    element: html("div", { class: "plot" }, picture, caption),
    paint: (colours) => dots.forEach((dot, place) => (dot.style.fill = colours[place] ?? "")),
    spotlight(which) {
      lit = which;
      dots.forEach((dot, place) => dot.classList.toggle("dim", lit[place] === false));
    },
    /** Rings the first entry, and joins it to the others. A ring is dashed where the place is borrowed. */
    mark([own, ...near]) {
      const ringed = ({ place, borrowed }, grow, kind) => circle(place, grow + 2 * borrowed, borrowed ? `${kind} borrowed` : kind);
      const link = ({ place }) => svg("path", { d: `M${spots[own.place]}L${spots[place]}` });
      put(links, own && [near.map(link), ringed(own, 4, "chosen"), near.map((other) => ringed(other, 1, "near"))]);
      chosen = own?.place ?? -1;
    },
  };
}

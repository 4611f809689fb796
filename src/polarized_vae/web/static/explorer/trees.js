// Parse trees as SVG, side by side.

import { naming } from "./boxes.js";
import { html, svg } from "./dom.js";
import { ask } from "./server.js";

const ROW = 34, LETTER = 8, GAP = 10; // in the drawing's units
const SMALLEST = 0.75; // a tree that needs more shrinking than this scrolls instead

function read(brackets) {
  const path = [{ children: [] }];
  for (const [, label, word] of brackets.matchAll(/\(([^ ()]+)(?: ([^ ()]+))?|\)/g)) {
    if (label) {
      const node = { label, word: word?.replaceAll("-LRB-", "(").replaceAll("-RRB-", ")"), children: [] };
      path.at(-1).children.push(node);
      path.push(node);
    } else path.pop();
  }
  const [root] = path[0].children;
  return root.children.length === 1 && !root.children[0].word ? root.children[0] : root;
}

const height = (node) => Math.max(0, ...node.children.map((child) => 1 + height(child)));

/** Tags and words lie on the last rows, so the sentence reads straight across. */
function draw(brackets) {
  const tree = read(brackets), rows = height(tree), parts = [];
  let width = 0;

  function place(node, depth) {
    if (!node.children.length) {
      const own = LETTER * Math.max(node.label.length, node.word?.length ?? 0) + GAP;
      const x = (width += own) - own / 2, y = rows * ROW;
      parts.push(svg("text", { x, y, class: "tag" }, node.label), svg("text", { x, y: y + 20, class: "word" }, node.word));
      return { x, y };
    }
    const below = node.children.map((child) => place(child, depth + 1));
    const x = (below[0].x + below.at(-1).x) / 2, y = depth * ROW;
    const branches = below.map((end) => `M${x} ${y + 5}L${end.x} ${y + ROW - 14}V${end.y - 14}`);
    parts.push(svg("path", { d: branches.join("") }), svg("text", { x, y, class: "phrase" }, node.label));
    return { x, y };
  }

  place(tree, 0);
  const viewBox = `0 -16 ${width} ${rows * ROW + 44}`;
  return svg("svg", { viewBox, width, class: "tree", role: "img", "aria-label": brackets }, parts);
}

/** `sentences` are [caption, text] pairs. Blank ones are left out. */
export async function trees(sentences, signal) {
  const filled = sentences.filter(([, text]) => text.trim());
  const boxes = filled.map(([caption]) => caption);
  const found = (await ask("parse", { texts: filled.map(([, text]) => text) }, signal).catch(naming(boxes))).trees;

  function figure([caption], at) {
    const drawing = draw(found[at]);
    const element = html("figure", {}, html("figcaption", { class: "muted" }, caption), html("div", { class: "scrolls" }, drawing));
    element.style.setProperty("--least", `${SMALLEST * drawing.getAttribute("width")}px`);
    return element;
  }

  return html("div", { class: "trees" }, filled.map(figure));
}

// Elements are built, never parsed from strings, so a user's text can only ever be text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, ...children);
}

/** Replaces the children. Lists are flattened; null and false are skipped. */
export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (text, onclick, attributes = {}) => html("button", { type: "button", onclick, ...attributes }, text);

/** `choices` are [value, text] pairs. */
export function select(choices, chosen, onchoose, attributes = {}) {
  const options = choices.map(([value, text]) => html("option", { value, selected: value === chosen }, text));
  return html("select", { onchange: (event) => onchoose(event.target.value), ...attributes }, options);
}

export function slider(label, { min = 0, max, step, value, format }, onmove) {
  const shown = html("span", { class: "reading", "aria-hidden": "true" });
  const input = html("input", { type: "range", min, max, step, value, "aria-label": label });
  const show = () => input.setAttribute("aria-valuetext", put(shown, format(input.valueAsNumber)).textContent);
  input.addEventListener("input", () => {
    show();
    onmove(input.valueAsNumber);
  });
  show();
  return html("div", { class: "slider" }, input, shown);
}

/** Without separators, since it may be a year. */
export const short = (number) => String(Math.abs(number) >= 1000 ? Math.round(number) : Number(number.toPrecision(4)));

/** The order of labels: numbers by size, and then the rest. */
export const byValue = (a, b) => isNaN(a) - isNaN(b) || a - b || a.localeCompare(b, "en", { numeric: true });

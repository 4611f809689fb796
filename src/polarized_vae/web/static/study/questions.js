// The cards of one example: a question each, with its outputs to choose from.

const template = (id) => document.getElementById(id).content.cloneNode(true);

function element(className, ...children) {
  const made = Object.assign(document.createElement("div"), { className });
  made.append(...children);
  return made;
}

function option(name, output, position, chosen) {
  const made = template("option");
  Object.assign(made.querySelector("input"), { name, value: output, checked: output === chosen });
  made.querySelector("span").textContent = output;
  made.querySelector("kbd").textContent = position < 9 ? position + 1 : "";
  return made;
}

export function questionCard(example, name, chosen) {
  const prompt = Object.assign(element("prompt", template(name)), { id: `${name}-prompt` });
  const quote = prompt.querySelector("blockquote");
  if (quote) quote.textContent = example[quote.dataset.shows];
  const options = example.questions[name].outputs.map((output, position) => option(name, output, position, chosen));
  const card = element("card question", prompt, element("stack tight", ...options));
  card.dataset.question = name;
  card.setAttribute("role", "radiogroup");
  card.setAttribute("aria-labelledby", prompt.id);
  return card;
}

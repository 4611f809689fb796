// The API's own page, drawn from its OpenAPI document, with a request to try on each route.

import { button, html, put } from "./dom.js";
import { model } from "./served.js";
import { headers } from "./server.js";

const specification = await (await fetch("/openapi.json")).json();
const { text, other, subspace } = model.opening;
const LONGEST_SHOWN = 4000; // characters of an answer
const SAMPLES = { texts: [text], take: { [subspace]: [other] }, start: text, end: other, subspace, shares: { [subspace]: 0.5 } };

const resolved = (schema) => (schema.$ref ? specification.components.schemas[schema.$ref.split("/").pop()] : schema);

function typeOf(reference) {
  const schema = resolved(reference), { anyOf, items, prefixItems, properties, additionalProperties } = schema;
  if (anyOf) return anyOf.map(typeOf).join(" | ");
  if (schema.enum) return schema.enum.map((choice) => JSON.stringify(choice)).join(" | ");
  if (prefixItems) return `[${prefixItems.map(typeOf).join(", ")}]`;
  if (items) return `[${typeOf(items)}, …]`;
  if (properties) return `{${Object.entries(properties).map(([name, each]) => `${name}: ${typeOf(each)}`).join(", ")}}`;
  if (additionalProperties) return `{name: ${typeOf(additionalProperties)}}`;
  return "maximum" in schema ? `${schema.type} (${schema.minimum} to ${schema.maximum})` : schema.type;
}

function fields(title, { properties, required = [] }) {
  const note = (name, schema) => (required.includes(name) ? "" : ` = ${JSON.stringify(schema.default ?? null)}`);
  return [html("h3", {}, title), html("dl", {}, Object.entries(properties).map(([name, schema]) => [
    html("dt", {}, html("code", {}, name)),
    html("dd", {}, html("code", { class: "muted" }, typeOf(schema), note(name, schema)), html("p", {}, schema.description)),
  ]))];
}

function trial(path, request) {
  const sample = request && Object.entries(SAMPLES).filter(([name]) => name in request.properties);
  const input = html("textarea", { rows: 3, "aria-label": request ? "Body" : "Address", spellcheck: "false" },
    request ? JSON.stringify(Object.fromEntries(sample)) : path.replace("{position}", 0).replace(/map$/, () => `map?subspace=${subspace}`));
  const answer = html("pre", { role: "status" });

  async function send() {
    const posted = { method: "POST", headers, body: input.value };
    put(answer, "Working…");
    try {
      const response = await (request ? fetch(path, posted) : fetch(input.value, { headers })), body = await response.text();
      put(answer, `${response.status}\n${body.slice(0, LONGEST_SHOWN)}`, body.length > LONGEST_SHOWN && "…");
    } catch (error) {
      put(answer, error.message);
    }
  }

  return [html("h3", {}, "Try it"), input, html("div", {}, button("Send", send, { class: "primary" })), answer];
}

function route(path, method, { description, requestBody, parameters, responses }) {
  const schemaOf = (part) => resolved(part.content["application/json"].schema);
  const request = requestBody && schemaOf(requestBody);
  const inAddress = parameters && {
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
  return html("details", { class: "card" },
    html("summary", {}, html("code", {}, `${method.toUpperCase()} ${path}`), html("p", { class: "muted" }, description)),
    html("div", { class: "stack tight" },
      inAddress && fields("Parameters", inAddress),
      request && fields("Body", request),
      fields("Answer", schemaOf(responses[200])),
      trial(path, request)));
}

const limits = Object.entries(model.limits).map(([name, most]) => `${name.replaceAll("_", " ")} ${most.toLocaleString("en")}`);
put(document.getElementById("routes"),
  html("p", {}, "Bodies and answers are JSON. Bad input gets a 4xx status and ", html("code", {}, '{"detail": "the cause"}'), "."),
  html("p", { class: "muted" }, `Limits for one request: ${limits.join("; ")}.`),
  Object.entries(specification.paths).map(([path, methods]) => Object.entries(methods).map((each) => route(path, ...each))));

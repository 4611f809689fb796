import { flush } from "./address.js";

const token = new URLSearchParams(location.search).get("token"); // of a server started with --public
const RESTARTED = "restarted";

export const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };

for (const link of document.querySelectorAll("a[data-keeps-token]")) link.search = location.search;

/** The server is at fault, and not what was asked. */
export class Outage extends Error {
  constructor(message, mayPass = true) {
    super(message);
    this.mayPass = mayPass;
  }
}

const expected = {};

/** From now on, the page is loaded again if another instance of the server answers. */
export const holdTo = (instance) => (expected["Explorer-Instance"] = instance);

export const wasReloaded = history.state === RESTARTED;
if (wasReloaded) history.replaceState(null, "");

function reload() {
  flush();
  history.replaceState(RESTARTED, "");
  location.reload();
  return new Promise(() => {});
}

/** The answer to a GET, or with `body` to a POST. Throws an Error that a user can read. */
export async function ask(route, body, signal) {
  const posted = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(`/api/${route}`, { ...posted, headers: { ...headers, ...expected }, signal }).catch(() => {
    throw new Outage("The server does not answer. Is pvae serve still running?");
  });
  if (response.ok) return response.json();
  if (response.status === 409) return reload();
  const { detail } = await response.json().catch(() => ({}));
  if (response.status === 401) throw new Outage(detail ?? "The server asks for a login.", false);
  if (detail && response.status < 500) throw new Error(detail);
  throw new Outage(`The server failed with status ${response.status}. Its terminal says why.`);
}

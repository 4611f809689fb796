const token = new URLSearchParams(location.search).get("token"); // of a server started with --public

export const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };

for (const link of document.querySelectorAll("a[data-keeps-token]")) link.search = location.search;

/** The answer to a GET, or with `body` to a POST. Throws an Error that a user can read. */
export async function ask(route, body, signal) {
  const posted = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(`/api/${route}`, { ...posted, headers, signal }).catch(() => {
    throw new Error("The server does not answer. Is pvae serve still running?");
  });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => null);
  throw new Error(refusal?.detail ?? `The server failed with status ${response.status}. Its terminal says why.`);
}

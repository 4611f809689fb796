/** The answer to a GET, or with `body` to a POST. Throws an Error that a user can read. */
export async function ask(route, body, signal) {
  const posted = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${route}`, { ...posted, signal }).catch(() => {
    throw new Error("The server does not answer. Is pvae serve still running?");
  });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => null);
  throw new Error(refusal?.detail ?? `The server failed with status ${response.status}. Its terminal says why.`);
}

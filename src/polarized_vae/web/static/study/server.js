// Talking to the study's server. Votes go one at a time, in order, and are kept until it has taken them.

const BALLOT = `../api/ballots/${location.pathname.split("/").pop()}`;
const RETRY_MS = 2000;
const PATIENCE_MS = 30000;

class Refusal extends Error {}

// A proxy may answer in the server's place, with any status. Only the server's own 422 is a refusal.
async function ask(address, expected, request = {}) {
  const response = await fetch(address, { ...request, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  const body = await response.json().catch(() => null);
  if (expected(response.status, body)) return body;
  const Fault = response.status === 422 && body?.detail ? Refusal : Error;
  throw new Fault(body?.detail ?? `Something other than the study's server answered (status ${response.status}).`);
}

export const fetchBallot = () => ask(BALLOT, (status, body) => status === 200 && body?.examples);

export class Outbox {
  waiting = [];

  // Each of `saved`, `refused` and `delayed` is told the vote; the last two also why.
  constructor(listener) {
    this.listener = listener;
    addEventListener("beforeunload", (event) => this.waiting.length && event.preventDefault());
  }

  async send(vote) {
    if (this.waiting.push(vote) > 1) return;
    while (this.waiting.length) await this.#tryFirst();
  }

  async #tryFirst() {
    const [vote] = this.waiting;
    const request = { method: "PUT", headers: { "Content-Type": "application/json" }, body: JSON.stringify(vote) };
    try {
      await ask(`${BALLOT}/vote`, (status) => status === 204, request);
    } catch (error) {
      if (error instanceof Refusal) return this.listener.refused(this.waiting.shift(), error.message);
      this.listener.delayed(vote, error.message);
      return new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.listener.saved(this.waiting.shift());
  }
}

// A served page's source: it asks the server that the page came from.

const PATIENCE_MILLISECONDS = 10_000;
const RETRY_MILLISECONDS = [500, 1000, 2000, 4000, 8000];
const REFUSED = [400, 413, 422];
const SERVER_AWAY = [502, 503, 504]; // What a proxy says for it.

/** The server understood a request and refused it, so sending it again would not help. */
export class Refusal extends Error {}

/** @param {number} failures How many came in a row before this one. */
export function retryMilliseconds(failures) {
  return RETRY_MILLISECONDS[Math.min(failures, RETRY_MILLISECONDS.length - 1)];
}

/** With a `body` of JSON, it posts.
 * @param {string} address @param {string} [body] */
function fetched(address, body) {
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  const headers = { "Content-Type": "application/json" };
  return fetch(address, body ? { method: "POST", headers, body, signal } : { signal });
}

/** @param {Response} response */
async function replyIn(response) {
  if (REFUSED.includes(response.status)) throw new Refusal((await response.json()).detail);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

/** @param {string} body
 * @returns {Promise<boolean>} Whether the server heard it, even if it did not keep it. */
export function sendStep(body) {
  return fetched("visit", body).then(
    ({ status }) => !SERVER_AWAY.includes(status),
    () => false,
  );
}

/** A server that gives no shelf, as after a restart without the test, must not hold up the list.
 * @param {string} visit @param {Said | null} said @returns {Promise<Item[]>} */
export async function fetchShelf(visit, said) {
  const response = await fetched("shelf", JSON.stringify({ visit, said }));
  return response.ok || SERVER_AWAY.includes(response.status) ? replyIn(response) : [];
}

/** @type {Source} */
export const remoteSource = {
  step: (said) => fetched("interview", JSON.stringify(said)).then(replyIn),
  search: (q, count) =>
    fetched(`search?${new URLSearchParams({ q, count: String(count) })}`).then(replyIn),
};

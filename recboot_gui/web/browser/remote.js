// A served page's source: it asks the server that the page came from.

const PATIENCE_MILLISECONDS = 10_000;

/** The server understood a request and refused it, so sending it again would not help. */
export class Refusal extends Error {}

/** @param {string} address @param {RequestInit} options */
async function fetched(address, options = {}) {
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  const response = await fetch(address, { ...options, signal });
  if ([400, 413, 422].includes(response.status)) throw new Refusal((await response.json()).detail);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

/** @type {Source} */
export const remoteSource = {
  step: (said) =>
    fetched("interview", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(said),
    }),
  search: (q, count) => fetched(`search?${new URLSearchParams({ q, count: String(count) })}`),
};

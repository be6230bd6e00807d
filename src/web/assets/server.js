// Requests to the server, as api.d.ts lists them.

/** @import { Refusal, Routes } from "./api" */

const KEY = "nimlab-key";

/** This browser's secret, which holds its seats. */
export function key() {
  const hex = (/** @type {number} */ byte) => byte.toString(16).padStart(2, "0");
  const known = localStorage.getItem(KEY) ?? Array.from(crypto.getRandomValues(new Uint8Array(16)), hex).join("");
  localStorage.setItem(KEY, known);
  return known;
}

/**
 * Makes this the owner's browser. A wrong key changes nothing, so a bad link costs nobody their seats.
 * @param {string} ownerKey
 */
export async function becomeOwner(ownerKey) {
  const isOwner = /^\w+$/.test(ownerKey) && (await ask("GET api/catalogue", { as: ownerKey })).isOwner;
  if (!isOwner) throw new Error("This is not the owner’s link. Copy all of it from where nimlab was started.");
  localStorage.setItem(KEY, ownerKey);
}

/** The server said no. Its message is a sentence for people. */
export class Refused extends Error {
  /** @param {Refusal} refusal */
  constructor({ error, kind }) {
    const quoted = error.replace(/`([^`]*)`/g, "“$1”");
    super(quoted.charAt(0).toUpperCase() + quoted.slice(1) + (/[.?]$/.test(quoted) ? "" : "."));
    this.kind = kind;
  }
}

/**
 * `ask("POST api/games/:id/move", { id, body })`. It throws a `Refused`, or an error that says the server is away.
 * @template {keyof Routes} Route
 * @param {Route} route
 * @param {{
 *   id?: string,
 *   body?: Routes[Route] extends { body: infer Body } ? Body : never,
 *   query?: Record<string, string>,
 *   as?: string,
 * }} [request]
 * @returns {Promise<Routes[Route]["answer"]>}
 */
export async function ask(route, { id = "", body, query, as = key() } = {}) {
  const [method, path] = route.replace(":id", encodeURIComponent(id)).split(" ");
  const response = await fetch(`${path}${query ? `?${new URLSearchParams(query)}` : ""}`, {
    method,
    headers: { Authorization: `Bearer ${as}`, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(route.includes("explore") ? 120_000 : 30_000),
  }).catch(() => null);
  const isFile = response?.ok && response.headers.has("Content-Disposition");
  const answer = await response?.[isFile ? "blob" : "json"]().catch(() => null);
  if (response?.ok && answer) return answer;
  if (answer?.error) throw new Refused(answer);
  throw new Error("The server did not answer. Check your connection, and try again.");
}

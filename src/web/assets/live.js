// A connection over which the server sends each change. It mends itself, and says when it is down.

import { announce, fill } from "./dom.js";
import { key, Refused } from "./server.js";

/** @import { Live } from "./api" */

/** The server sends something every 15 seconds. A phone that changed network sees only silence. */
const LONGEST_SILENCE = 35_000;
const LONGEST_PAUSE = 4_000;

/**
 * Calls `show` with each view until `signal` aborts. It settles with the first view, or the server's refusal.
 * @template View
 * @param {string} path Such as `api/games/ID/live`.
 * @param {AbortSignal} signal
 * @param {(view: View) => void} show
 * @returns {Promise<void>}
 */
export function follow(path, signal, show) {
  const banner = /** @type {HTMLElement} */ (document.getElementById("connection"));
  const url = new URL(path, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  /** @type {WebSocket | undefined} */
  let socket;
  let [timer, failures] = [0, 0];
  /** @type {{ resolve: () => void, reject: (refusal: Refused) => void } | null} */
  let opening = null;

  function hangUp() {
    clearTimeout(timer);
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function connect() {
    hangUp();
    socket = new WebSocket(url);
    socket.onopen = () => socket?.send(key());
    socket.onmessage = (event) => hear(JSON.parse(event.data));
    socket.onclose = () => retry();
    timer = setTimeout(retry, LONGEST_SILENCE / 3);
  }

  function retry(why = "No connection. Every move so far is saved.") {
    hangUp();
    const message = `${why} Trying again…`;
    if (banner.textContent !== message) fill(banner, message);
    // At random, so that a whole class does not come back at one instant.
    timer = setTimeout(connect, Math.min(250 * 2 ** failures++, LONGEST_PAUSE) * (0.5 + Math.random() / 2));
  }

  /** @param {Live<View>} message */
  function hear(message) {
    if ("error" in message) return refuse(new Refused(message));
    clearTimeout(timer);
    timer = setTimeout(retry, LONGEST_SILENCE);
    if (failures) announce("Connected again.");
    failures = 0;
    fill(banner);
    if ("view" in message) show(message.view);
    opening?.resolve();
    opening = null;
  }

  /** @param {Refused} refusal */
  function refuse(refusal) {
    if (refusal.kind === "busy") return retry(refusal.message);
    hangUp();
    fill(banner, !opening && refusal.message);
    opening?.reject(refusal);
  }

  if (signal.aborted) return Promise.reject(signal.reason);
  addEventListener("offline", () => retry(), { signal });
  addEventListener("online", connect, { signal });
  document.addEventListener("visibilitychange", () => document.hidden || connect(), { signal });
  signal.addEventListener("abort", () => {
    hangUp();
    fill(banner);
  });
  return new Promise((resolve, reject) => {
    opening = { resolve, reject };
    connect();
  });
}

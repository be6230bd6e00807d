// The way to a room: the owner opens one, and a student types its code.

import { choice, field, form, plainInput } from "../controls.js";
import { el } from "../dom.js";
import { chosenGame, gameAndPiles } from "../game-picker.js";
import { address, go } from "../router.js";
import { ask } from "../server.js";
import { counted } from "./games.js";

/** @import { Catalogue, RoomSummary } from "../api" */

/** @param {Catalogue} catalogue */
function opening(catalogue) {
  /** @param {Record<string, string>} values */
  async function open(values) {
    const { title = "", piles = "", more = "" } = values;
    const starts = [piles, ...more.split("\n")].filter((start) => start.trim());
    const body = { title, game: chosenGame(values), starts, hints: values.hints === "on" };
    go(`room/${(await ask("POST api/rooms", { body })).id}`);
  }
  const title = el("input", { name: "title", value: "Nim in pairs", required: true, maxlength: catalogue.limits.name });
  const more = el("textarea", { name: "more", rows: 3, spellcheck: "false" });
  return form(
    "Open the room",
    open,
    el("h2", {}, "Open a room"),
    field("Title", title),
    gameAndPiles(catalogue),
    el(
      "details",
      {},
      el("summary", {}, "Vary the start"),
      field("More starts", more, "One a line. The pairs of a group take them in turn, so nobody learns one by heart."),
    ),
    choice("Hints", "hints", [
      ["off", "Off"],
      ["on", "Allowed, and counted"],
    ]),
  );
}

function entering() {
  /** @param {Record<string, string>} values */
  async function enter({ code = "" }) {
    const id = code.toLowerCase().replace(/.*room\/|[^a-z0-9]/g, "") || "none";
    await ask("GET api/rooms/:id", { id });
    go(`room/${id}`);
  }
  const help = "It stands under the QR code on your teacher’s screen. Their link leads to the same place.";
  const code = field("Room code", plainInput("code", "", { required: true, class: "code" }), help);
  return form("Go to the room", enter, el("h2", {}, "Join your class"), code);
}

/** @param {RoomSummary} room */
function entry({ id, title, game, size, opened }) {
  const day = new Date(opened).toLocaleDateString(undefined, { dateStyle: "medium" });
  const facts = el("p", { class: "note" }, `${game.title} · ${counted(size, "student")} · ${day}`);
  return el("li", {}, el("a", { href: address(`room/${id}`) }, el("strong", {}, title)), facts);
}

/** @type {import("../router.js").Screen} */
export async function lobby() {
  const [catalogue, rooms] = await Promise.all([ask("GET api/catalogue"), ask("GET api/rooms")]);
  return el(
    "div",
    { class: "stack narrow" },
    el("h1", {}, "Class"),
    el(
      "p",
      { class: "lead" },
      "In a room, students form groups. Each pair plays two games, and each of them begins one.",
    ),
    rooms.length > 0 &&
      el("section", { class: "card" }, el("h2", {}, "Your rooms"), el("ul", { class: "list" }, rooms.map(entry))),
    el("section", { class: "card" }, catalogue.isOwner ? opening(catalogue) : entering()),
    !catalogue.isOwner && el("p", { class: "note" }, "To open a room, follow the owner’s link that nimlab printed."),
  );
}

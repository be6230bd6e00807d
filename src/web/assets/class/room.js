// A room, as its owner or a student sees it.

import { ask } from "../server.js";
import { ownersScreen } from "./owner.js";
import { studentsScreen } from "./student.js";

/** @type {import("../router.js").Screen} */
export async function room({ parts: [id = "", tab = ""], signal }) {
  const [catalogue, view] = await Promise.all([ask("GET api/catalogue"), ask("GET api/rooms/:id", { id })]);
  // An owner who plays along comes back from a game as a student.
  const isStudent = !catalogue.isOwner || tab === "join" || (!tab && view.mine.length > 0);
  return isStudent ? studentsScreen(view, catalogue, signal) : ownersScreen(view, catalogue, tab, signal);
}

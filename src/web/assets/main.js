import { lobby } from "./class/lobby.js";
import { room } from "./class/room.js";
import { explore } from "./explore/explore.js";
import { home, owner } from "./home.js";
import { game } from "./play/game.js";
import { setup } from "./play/setup.js";
import { route } from "./router.js";

route({ "": home, owner, play: setup, game, explore, class: lobby, room });

import { home, owner } from "./home.js";
import { route } from "./router.js";

route({ "": home, owner });

import { followPlayer } from "./app/push.js";
import { drawChrome } from "./shell/chrome.js";
import { startRouter } from "./shell/router.js";
import { recognise } from "./shell/session.js";

drawChrome();
await recognise();
startRouter();
followPlayer();

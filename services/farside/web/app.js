import { drawChrome } from "./shell/chrome.js";
import { recognise } from "./shell/me.js";
import { startRouter } from "./shell/router.js";

drawChrome();
await recognise();
startRouter();

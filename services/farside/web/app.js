import "./app/worker.js";
import { drawChrome } from "./shell/chrome.js";
import { startRouter } from "./shell/router.js";
import { recognise } from "./shell/session.js";

drawChrome();
await recognise();
startRouter();
// Plain HTTP has no push, and no Brotli to pay for the download.
if (isSecureContext) import("./app/push.js").then(({ followPlayer }) => followPlayer());

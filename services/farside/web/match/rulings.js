// A director can rule on a finished match at any time. The server says when, so its page doesn't have to keep asking.

import { stream } from "../shell/api.js";

/** Runs `look` now and after each ruling, until the page is left. It settles only if something fails. */
export function lookForRulings(match_id, look, signal) {
  return new Promise((_, reject) => {
    stream("WatchHints", { match_id }, () => look().catch(reject), { signal }).catch(reject);
  });
}

// A director can rule on a finished match at any time, but seldom does. So its page asks less and less often.

const WAIT_MS_MIN = 2_000;
const WAIT_MS_MAX = 120_000;
const WAIT_GROWTH = 1.5;

const hints = new EventTarget();

/** Says that a ruling may have come, so that the page asks again soon. */
export const expectRuling = () => hints.dispatchEvent(new Event("hint"));

/** Runs `look` until the page is left, and never while it is hidden. It settles only if `look` fails. */
export function lookForRulings(look, signal) {
  return new Promise((_, reject) => {
    let [timer, waitMs, lookedMs] = [0, WAIT_MS_MIN, Number.NEGATIVE_INFINITY];
    const plan = () => {
      clearTimeout(timer);
      if (!document.hidden && !signal.aborted)
        timer = setTimeout(run, Math.max(0, lookedMs + waitMs - performance.now()));
    };
    const run = () => {
      [lookedMs, waitMs] = [performance.now(), Math.min(WAIT_MS_MAX, waitMs * WAIT_GROWTH)];
      look().then(plan, reject);
    };
    const hurry = () => {
      waitMs = WAIT_MS_MIN;
      plan();
    };
    hints.addEventListener("hint", hurry, { signal });
    document.addEventListener("visibilitychange", hurry, { signal });
    addEventListener("focus", hurry, { signal });
    signal.addEventListener("abort", plan);
    plan();
  });
}

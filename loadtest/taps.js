// Runs in the page for taps.py: finds a spot to tap, and times each tap until its answer is painted, and the whole board.

export default () => {
  const MOVES = '[data-target="play"], [data-target="step"]';
  const ANSWERING = "[data-confirm], [data-target], [data-explains]";
  const all = (selector) => [...document.querySelectorAll(`.game-table[aria-busy="false"] :is(${selector})`)];
  // A timer set in an animation frame runs once that frame has been painted.
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const [taps, entries, redraws] = [[], [], []];
  const isBusy = () => document.querySelector(".game-table").getAttribute("aria-busy") === "true";

  const timing = new PerformanceObserver((list) => entries.push(...list.getEntries()));
  timing.observe({ type: "event", durationThreshold: 16 });
  let longestTaskMs = 0;
  new PerformanceObserver((list) => {
    longestTaskMs = Math.max(longestTaskMs, ...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
  const changes = new MutationObserver((records) => {
    // These two show nothing.
    if (records.every(({ attributeName }) => ["aria-busy", "data-drawing"].includes(attributeName))) return;
    for (const event of taps.at(-1)?.events ?? []) event.answered ||= !event.painting;
  });
  changes.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });

  function kindOf(element) {
    if (element?.matches("[data-confirm]")) return "confirm";
    return element?.matches("[data-target]") ? "choose" : "ask";
  }
  async function time({ type, target, timeStamp }) {
    if (type === "pointerdown") taps.push({ kind: kindOf(target.closest(ANSWERING)), events: [] });
    const event = { type, timeStamp };
    taps.at(-1).events.push(event);
    if (type === "click") redraws.push(timeRedraw(taps.at(-1), timeStamp));
    await new Promise(requestAnimationFrame);
    event.painting = true;
    await new Promise((resolve) => setTimeout(resolve));
    event.ms = performance.now() - timeStamp;
  }
  /** A table is busy until it is wholly drawn, and after a move until the server's frame is. */
  async function timeRedraw(tap, liftedAt) {
    do await new Promise(requestAnimationFrame);
    while (isBusy());
    await new Promise((resolve) => setTimeout(resolve));
    tap.redrawnMs = performance.now() - liftedAt;
  }
  for (const type of ["pointerdown", "click"]) addEventListener(type, time, true);

  function spotOn(element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    const spot = [x + width / 2, y + height / 2];
    return document.elementFromPoint(...spot)?.closest(ANSWERING) === element ? spot : null;
  }

  /** `share`, from 0 to 1, picks among the elements. Gives null if there is nothing to tap for `waitMs`. */
  window.nextSpot = async (asks, share, waitMs) => {
    const deadline = performance.now() + waitMs;
    do await painted();
    while (!all(MOVES).length && !document.querySelector(".result") && performance.now() < deadline);
    // As a hand that moves on would, so that the next tap is no double click.
    const away = new PointerEvent("pointermove", { pointerType: "mouse", clientX: -99 });
    document.querySelector(".game-table").dispatchEvent(away);
    for (const elements of [asks ? all("[data-explains]") : [], all("[data-confirm]"), all(MOVES)]) {
      const first = Math.floor(share * elements.length);
      const found = [...elements.slice(first), ...elements.slice(0, first)].find(spotOn);
      if (found) return spotOn(found);
    }
    return null;
  };

  /** A tap's answer takes as long as the slower of its press and its lift. */
  window.tapTimes = async () => {
    await painted();
    await Promise.all(redraws);
    await painted();
    entries.push(...timing.takeRecords());
    // The browser's own timing runs until the pixels are shown. Ours serves only for the quick events that it leaves
    // out, since Chromium holds timers back while a finger is down.
    const shownAfter = ({ type, timeStamp, ms }) =>
      entries.find((each) => each.name === type && Math.abs(each.startTime - timeStamp) < 1)?.duration ?? ms;
    const timesOf = ({ kind, events, redrawnMs = 0 }) => {
      // A choice whose first paint shows nothing of it is answered only by the redrawn board.
      const unanswered = kind !== "ask" && !events.at(-1).answered;
      const answerMs = Math.max(unanswered ? redrawnMs : 0, ...events.map(shownAfter));
      return [kind, answerMs, Math.max(answerMs, redrawnMs)];
    };
    const shown = taps.filter(({ kind, events }) => kind !== "ask" || events.some(({ answered }) => answered));
    return [shown.map(timesOf), longestTaskMs];
  };
};

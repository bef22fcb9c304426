// Runs in the page for taps.py: finds a spot to tap, and times each tap until its answer is painted.

export default () => {
  const MOVES = '[data-target="play"], [data-target="step"]';
  const ANSWERING = "[data-confirm], [data-target], [data-explains]";
  const all = (selector) => [...document.querySelectorAll(`.game-table[aria-busy="false"] :is(${selector})`)];
  // A timer set in an animation frame runs once that frame has been painted.
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const [taps, entries] = [[], []];

  const timing = new PerformanceObserver((list) => entries.push(...list.getEntries()));
  timing.observe({ type: "event", durationThreshold: 16 });
  const changes = new MutationObserver(() => {
    if (taps.length && taps.at(-1).events.some(({ ms }) => !ms)) taps.at(-1).answered = true;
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
    await painted();
    event.ms = performance.now() - timeStamp;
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

  /** A tap takes as long as the slower of its press and its lift. */
  window.tapTimes = async () => {
    await painted();
    await painted();
    entries.push(...timing.takeRecords());
    // The browser's own timing also counts drawing the pixels, but leaves out quick events.
    const shownAfter = ({ type, timeStamp, ms }) =>
      Math.max(
        ms,
        entries.find((each) => each.name === type && Math.abs(each.startTime - timeStamp) < 1)?.duration ?? 0,
      );
    return taps
      .filter(({ answered }) => answered)
      .map(({ kind, events }) => [kind, Math.max(...events.map(shownAfter))]);
  };
};

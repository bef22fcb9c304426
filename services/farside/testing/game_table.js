// Runs in the page for game_table.py: waits for a step, and says what can be chosen and what is wrong.

export default async ([until, waitMs]) => {
  const TOUCH_PX = 39.5;
  const MOVES = '[data-target="play"], [data-target="step"]';
  const all = (selector) => [...document.querySelectorAll(selector)];
  const isDone = () => Boolean(until && document.querySelector(until));
  const moves = () => all(`.game-table[aria-busy="false"] :is(${MOVES})`);
  const isGliding = () => document.getAnimations().some((each) => each.constructor === Animation);

  // A table fits itself to a new size just before the next frame is painted, so nobody sees it sooner.
  const size = `${innerWidth} ${innerHeight}`;
  if (window.inspectedAt !== size) await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  window.inspectedAt = size;

  const deadline = performance.now() + waitMs;
  while (!(isDone() || moves().length) || all("[data-drawing]").length || isGliding()) {
    if (performance.now() > deadline) throw new Error(`Nothing to play: ${document.body.textContent}`);
    await new Promise((resolve) => setTimeout(resolve, 4));
  }
  // As a hand that moves on would, so that the next click is no double click.
  const root = document.querySelector(".game-table");
  root.dispatchEvent(new PointerEvent("pointermove", { pointerType: "mouse", clientX: -99 }));

  const faults = [];
  const nameOf = (element) => element.getAttribute("aria-label") ?? element.textContent.trim().slice(0, 40);
  const isHit = (element, [x, y]) => element.contains(document.elementFromPoint(x, y));
  const spots = ({ x, y, width, height }, shares) => shares.map(([a, b]) => [x + a * width, y + b * height]);
  const CROSS = [
    [0.5, 0.5],
    [0.5, 0.1],
    [0.5, 0.9],
    [0.1, 0.5],
    [0.9, 0.5],
  ];
  const GRID = [0.5, 0.3, 0.7, 0.1, 0.9].flatMap((a, _, shares) => shares.map((b) => [a, b]));

  function pointOn(element) {
    const reaches = ([x, y]) =>
      document.elementFromPoint(x, y)?.closest('[data-target], [data-explains="why"], button') === element;
    return spots(element.getBoundingClientRect(), GRID).find(reaches) ?? null;
  }

  function checkInView(element, name = nameOf(element)) {
    const box = element.getBoundingClientRect();
    const inside = box.left > -1 && box.top > -1 && box.right < innerWidth + 1 && box.bottom < innerHeight + 1;
    if (!box.width || !box.height || !inside) faults.push(`${name} is out of view`);
    else if (!spots(box, element.ownerSVGElement ? [] : CROSS).every((spot) => isHit(element, spot)))
      faults.push(`${name} is covered`);
    else if (element.ownerSVGElement && !pointOn(element)) faults.push(`${name} is covered`);
  }

  function checkSize(element, zoom = 1) {
    const { width, height } = element.getBoundingClientRect();
    if (Math.min(width, height) * zoom < TOUCH_PX)
      faults.push(`${nameOf(element)} is only ${Math.round(width)} by ${Math.round(height)} px`);
  }

  const page = document.documentElement;
  if (page.scrollWidth > innerWidth || page.scrollHeight > innerHeight) faults.push("the page scrolls");
  // On a short screen, a coach stands in for the news.
  const hasNews = getComputedStyle(document.querySelector('[data-region="news"]')).visibility === "visible";
  for (const name of ["prompt", hasNews || !document.querySelector(".coached") ? "news" : "coach"]) {
    checkInView(document.querySelector(`[data-region="${name}"]`), `the ${name}`);
  }
  for (const seat of all(".table-grid > .seats > li")) checkInView(seat);
  const asked = document.querySelector(".table-asked");
  if (!asked.textContent.trim()) faults.push("the prompt is empty");
  if (asked.scrollHeight > asked.clientHeight + 2) faults.push(`the prompt is cut short: ${asked.textContent}`);
  const lines = document.querySelector('[data-region="news"]');
  const told = hasNews ? all('[data-region="news"] li') : [];
  // A desktop's list scrolls. A strip shows whole lines only.
  const scrolls = getComputedStyle(lines).overflowY === "auto";
  for (const line of told.filter((each) => each === told.at(-1) || !(scrolls || each.matches("[data-cut]")))) {
    const [box, room] = [line, lines].map((each) => each.getBoundingClientRect());
    if (box.top < room.top - 3 || box.bottom > room.bottom + 3)
      faults.push(`the news is cut short: ${line.textContent}`);
  }

  // Where the table has stood at this size, it must stay.
  const places = ["prompt", "news"].map(
    (name) => document.querySelector(`[data-region="${name}"]`).getBoundingClientRect().bottom,
  );
  const stood = `${size} ${Boolean(document.querySelector(".table-ending"))}`;
  root.stood ??= {};
  root.stood[stood] ??= places;
  if (String(root.stood[stood]) !== String(places)) faults.push("the prompt or the news has moved");

  const elements = moves();
  for (const element of [
    ...elements,
    ...all('[data-region="prompt"] button, .table-head button, .table-dock button'),
  ]) {
    const map = element.closest(".map-pane");
    // A board that has no regions of its own scrolls inside the stage.
    if (element.closest(".board.whole") || (element.closest(".table-head") && !element.offsetParent)) continue;
    checkSize(element, map ? Number(map.dataset.zoomLeft ?? 6) : 1);
    const zoomed = map && (map.scrollWidth > map.clientWidth + 1 || map.scrollHeight > map.clientHeight + 1);
    if (!zoomed) checkInView(element);
  }

  const confirm = document.querySelector("[data-confirm]");
  const chosen = [...elements, confirm];
  window.panTo = (element) => {
    if (!pointOn(element)) element.scrollIntoView({ block: "center", inline: "center" });
    return pointOn(element);
  };
  window.panToTarget = (index) => window.panTo(chosen[index]);
  window.tabsToTarget = (index) => {
    const [wanted, focused] = [chosen[index], document.activeElement];
    if (!wanted.isConnected || !wanted.matches(`${MOVES}, [data-confirm]`)) return null;
    if (wanted === focused) return 0;
    const follows = (a, b) => Boolean(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);
    const [first, last] = follows(focused, wanted) ? [focused, wanted] : [wanted, focused];
    const between = elements.filter((each) => follows(first, each) && follows(each, last));
    return (between.length + 1) * (first === focused ? 1 : -1);
  };
  const described = (element, index) => ({
    kind: element.dataset.target,
    label: nameOf(element),
    pressed: element.getAttribute("aria-pressed") === "true",
    point: pointOn(element),
    index,
  });
  return {
    done: isDone(),
    targets: elements.map(described),
    confirm: confirm && described(confirm, elements.length),
    faults: [...new Set(faults)],
  };
};

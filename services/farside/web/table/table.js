// The game table: one screen with the seats, the board, the news, the prompt and the controls.
// It knows nothing of the server. A page gives it frames, from a match, a replay or anywhere else.

import { guard } from "../board/guard.js";
import { BoardHost } from "../board/host.js";
import { loadGeneric } from "../board/load.js";
import { endMotion, mayMove, noteMotion } from "../board/motion.js";
import { same } from "../board/offers.js";
import { asRegions } from "../board/regions.js";
import { isYourMove, logPanel, seatList, turnBanner } from "../match/panels.js";
import { refusal } from "../shell/widgets.js";
import { html, noChange, nothing, render } from "../vendor/lit-html.js";
import { Drawer } from "./drawer.js";
import { MapPane } from "./map.js";
import { leavings, Moments } from "./moments.js";
import { fitNews, news } from "./news.js";
import { helpLine, moveButtons, promptLine } from "./prompt.js";
import { Steps } from "./steps.js";

const ROW_REM = 3;
/** The steps that draw what the page puts around the board, and those that draw the board too. */
const DRESS = ["dock", "around", "news", "follow", "settle"];
const BOARD = ["stage", ...DRESS];

export const NOT_YET = html`<p class="empty">This match is shown with a delay. Its start will appear here by itself.</p>`;

/** The site's menu gives way, and the page stops scrolling, until `signal` is aborted. */
export function takeScreen(signal) {
  if (signal.aborted) return;
  document.body.classList.add("at-table");
  signal.addEventListener("abort", () => document.body.classList.remove("at-table"));
}

export class Table {
  /** Put this in the page. It fills whatever holds it. */
  element = Object.assign(document.createElement("div"), { className: "game-table", tabIndex: -1 });
  #stage = Object.assign(document.createElement("div"), { className: "board" });
  #drawer;
  #host;
  #map;
  #moments;
  #game;
  #board;
  #playing;
  #hints;
  #match;
  #frame;
  #log = [];
  #viewer;
  #fresh = 0;
  #afterOwnMove = 0;
  #newsFrom = [];
  #fitted;
  #newsRoom = new ResizeObserver(() => this.#fitNews());
  #regions = {};
  #dress = {};
  #focus;
  #resultHidden = false;
  #steps;
  /** Within `together`, how many steps of the match each frame took. Otherwise null. */
  #batch = null;
  #momentsOwed = [];
  #glide = null;
  #hadFocus = false;
  /** Whether the targets on show are from before the player's own last choice or move. */
  #behind = false;
  /** A phone's slow CPU must be free for the next tap. A keyboard needs its next target at once. */
  #byFinger = matchMedia("(pointer: coarse)").matches;

  /**
   * `play(move, number)` plays a move, and `whyNot(move)` gives a sentence. Without them, it is only looked at.
   * `veto(move)` may give a sentence that stops an offered move before it is confirmed. `hint()` gives a move and its label.
   */
  constructor(game, board, { play, whyNot, veto, hint } = {}) {
    [this.#game, this.#board, this.#playing, this.#hints] = [game, board, Boolean(play), Boolean(hint)];
    this.#stage.dataset.game = game.id;
    const on = (type, listener) => this.element.addEventListener(type, listener, true);
    on("pointerdown", ({ pointerType }) => {
      this.#byFinger = pointerType === "touch";
      // While a piece glides, each answer would paint its whole picture again.
      if (this.#byFinger) endMotion(this.element);
    });
    on("keydown", () => {
      this.#byFinger = false;
      this.#steps.finish();
    });
    on("click", () => this.#behind && this.#steps.finish());
    this.#steps = new Steps(this.element, {
      ask: () => this.#ask(),
      survey: () => (this.#glide = noteMotion(this.element)),
      stage: () => this.#drawStage(),
      dock: () => this.#drawDock(),
      around: () => {
        this.#render("around");
        this.#glide?.(this.element);
        this.#glide = null;
      },
      news: () => this.#drawNews(),
      follow: () => this.#follow(),
      moments: () => {
        for (const each of this.#momentsOwed.splice(0)) this.#moments.add(...each);
      },
      settle: () => this.#settle(),
    });
    // The drawer and the map hear a key before the board does.
    this.#drawer = new Drawer(this.element, game, () => this.#draw(false));
    this.#map = new MapPane(this.element, () => this.#render("help"));
    this.#host = new BoardHost(this.element, { play, whyNot, veto, hint, oneTap: board.oneTap }, (boardToo) =>
      this.#answer(boardToo),
    );
    this.#moments = new Moments(this.element, this.#map, () => this.#render());
  }

  /** `log` is every line so far. `viewer` is "everything" if the view is the whole truth. */
  show(match, frame, log = frame.log ?? [], viewer = frame.seat ?? "public") {
    if (!this.#batch) return this.#drawOnce(() => this.show(match, frame, log, viewer), false);
    const before = viewer === this.#viewer ? this.#frame : null;
    const steps = before ? frame.frame - before.frame : 0;
    const ownMove = !this.#playing || steps < 0 || frame.move_number !== before?.move_number;
    if (ownMove) [this.#fresh, this.#afterOwnMove] = [log.length - (frame.log?.length ?? 0), log.length];
    [this.#match, this.#frame, this.#log, this.#viewer] = [match, frame, log, viewer];
    this.#host.take(frame);
    this.#behind ||= ownMove;
    this.#ask();
    this.#steps.owe(...BOARD, "moments");
    this.#batch.push(steps);
    // After a gap a frame holds all that was missed, and only the last of that is worth a moment.
    const moments = steps > 0 ? (this.#regions.moments ?? []).filter(Boolean).slice(steps > 1 ? -1 : 0) : [];
    if (steps > 0) moments.push(...leavings(match, frame, before));
    // What came of your own move doesn't wait behind older news.
    const queues = steps === 1 && this.#playing && !(ownMove && moments.length);
    if (steps || !before) this.#momentsOwed.push([moments, queues]);
  }

  /** Draws once for all that `change` shows and dresses: on a phone in steps, and then it gives a promise of the end. */
  together(change) {
    return this.#drawOnce(change, Boolean(this.#frame) && this.#playing && this.#byFinger && !document.hidden);
  }

  /** Pieces glide to where the last frame has them. */
  #drawOnce(change, inSteps) {
    const batch = [];
    this.#batch = batch;
    try {
      change();
    } finally {
      this.#batch = null;
    }
    if (batch.some(Boolean) && batch.every((steps) => Math.abs(steps) <= 1) && mayMove()) this.#steps.owe("survey");
    if (!inSteps || this.#frame.result) return this.#steps.finish();
    this.#markBusy(true);
    this.#steps.soon();
    return this.#steps.done;
  }

  /** What the page puts around the board. docs/site.md lists the fields. */
  dress(dress) {
    const renamed = dress.match && !same(dress.match.players, this.#match?.players);
    if (dress.resultHidden !== this.#dress.resultHidden) this.#resultHidden = Boolean(dress.resultHidden);
    else if (!dress.result && dress.resultHidden) this.#resultHidden = true;
    [this.#dress, this.#match] = [dress, dress.match ?? this.#match];
    this.#draw(Boolean(renamed));
  }

  /** A frame in which the seat that the board says is in `turn` is the one awaited. */
  withTurn(frame) {
    const { turn = null } = this.#regions;
    return turn === null || frame !== this.#frame ? frame : { ...frame, waiting_for: [turn] };
  }

  dropDraft() {
    this.#host.dropDraft();
    this.#draw(true);
  }

  closeDrawer() {
    if (this.#drawer.open) this.#drawer.close();
  }

  #askBoard() {
    const [match, frame] = [this.#match, this.#frame];
    // A delay keeps even the deal back, and a board need not know how to draw a blank table.
    if (frame.frame === 0) return { stage: NOT_YET, whole: true };
    return asRegions(
      this.#board.default({
        ...this.#host.input,
        view: frame.view,
        offers: this.#playing ? frame.offers : [],
        seat: frame.seat,
        you: this.#playing ? frame.seat : null,
        allSeeing: this.#viewer === "everything",
        players: match.players,
        options: match.options,
        rulesVersion: match.rules_version,
        events: frame.events,
        log: frame.log,
        waitingFor: frame.waiting_for,
        resigned: frame.resigned,
        timers: frame.timers,
        result: frame.result,
      }),
    );
  }

  #guarded(draw) {
    try {
      draw();
    } catch (error) {
      this.#fail(error);
    }
  }

  #ask() {
    this.#guarded(() => (this.#regions = this.#askBoard()));
  }

  #draw(boardToo) {
    if (!this.#frame) return;
    const { underWay } = this.#steps;
    this.#steps.owe(...(boardToo ? ["ask", ...BOARD] : DRESS));
    if (this.#batch) return;
    // A clock's tick doesn't hurry a drawing that is being done in steps.
    if (underWay && !boardToo) this.#render("prompt", "help", "around");
    else this.#steps.finish();
  }

  /** A tap is answered with a mark on what it chose, or in the prompt or the help. The board follows once those are painted. */
  #answer(boardToo) {
    if (!this.#byFinger || document.hidden) return this.#draw(boardToo);
    this.#behind ||= boardToo;
    this.#steps.owe(...(boardToo ? ["ask", ...BOARD] : ["settle"]));
    // A marked step needs no words, and words would have to be laid out.
    const marked = boardToo && this.#host.markChosen();
    if (!marked) this.#render("prompt", boardToo && this.#host.pending ? null : "help");
    this.#markBusy(boardToo || this.element.hasAttribute("data-drawing"));
    this.#steps.afterPaint();
  }

  #markBusy(drawing) {
    this.element.toggleAttribute("data-drawing", drawing);
    this.element.setAttribute("aria-busy", drawing || Boolean(this.#host.sent));
  }

  /** Draws the named parts of `#markup`, and the moment's card. */
  #render(...parts) {
    if (!this.#frame) return;
    this.#hadFocus ||= this.#steps.underWay && this.element.contains(document.activeElement);
    const part = (name, draw) => (parts.includes(name) ? draw() : noChange);
    this.#guarded(() => render(this.#markup(part), this.element));
  }

  #drawStage() {
    const { map, stage, whole } = this.#regions;
    this.#render("stage");
    this.#guarded(() => {
      if (map) render(map, this.#map.content);
      render(map ? this.#map.element : stage, this.#stage);
    });
    this.#stage.classList.toggle("whole", Boolean(whole));
    this.#host.markChosen(this.#stage);
    this.#glide?.(this.#stage);
  }

  #drawDock() {
    this.#render("dock", "prompt", "help");
    this.#host.markChosen(this.element);
    this.#behind = false;
    const dock = this.element.querySelector(".table-dock");
    if (dock) this.#glide?.(dock);
  }

  #drawNews() {
    const from = [this.#frame, this.#log.length, this.#viewer, this.#match, this.#drawer.open, this.#board];
    if (from.some((each, index) => each !== this.#newsFrom[index])) this.#render("news");
    this.#newsFrom = from;
    const told = [this.#log.length, this.#fresh, this.#viewer, this.#match.players, Boolean(this.#dress.missed)];
    const lines = this.element.querySelector(".table-news .lines");
    if (!lines || same(told, this.#fitted)) return;
    if (!this.#fitted) this.#newsRoom.observe(lines);
    this.#fitted = told;
    this.#fitNews();
  }

  #settle() {
    this.#stage.dataset.frame = this.#frame.frame;
    this.#markBusy(false);
    const pointed = this.#dress.point?.(this.element, this.#host.trail) ?? [];
    this.#map.reveal([...pointed, ...this.#host.newlyHinted()].filter((each) => this.#map.content.contains(each)));
    if (this.#hadFocus && (!this.element.contains(document.activeElement) || document.activeElement.disabled)) {
      (this.element.querySelector("[data-autofocus]") ?? this.element).focus({ preventScroll: true });
    }
    this.#hadFocus = false;
    if (!this.#drawer.open && isYourMove(this.withTurn(this.#frame))) this.#host.leadKeyboard();
  }

  /** What the others have done since your move is what you mustn't miss. */
  #fitNews() {
    fitNews(this.element, this.#log.length > this.#afterOwnMove ? this.#afterOwnMove : this.#fresh);
  }

  async #fail(fault) {
    console.error(fault);
    if (this.#board.fault) return;
    this.#board = { ...(await loadGeneric()), fault };
    this.#host.dropDraft();
    this.#draw(true);
  }

  /** The map goes where the board asks, once for each wish, so that it never fights the player's own panning. */
  #follow() {
    const { focus, map } = this.#regions;
    // A map that gives way to a stage loses its place, so the wish acts again when it is back.
    if (!map) this.#focus = undefined;
    if (!map || !this.element.isConnected || same(focus, this.#focus)) return;
    this.#focus = focus;
    if (focus) this.#map.bring(focus);
  }

  #region(name, markup) {
    return markup
      ? html`<div class="region-${name}" data-region=${name} data-game=${this.#game.id}>${guard([markup], () => markup)}</div>`
      : nothing;
  }

  #header() {
    const { title = this.#game.title, tag, tools, panels = [] } = this.#dress;
    const [drawer, { status, details }] = [this.#drawer, this.#regions];
    return html`<header class="table-head">
      ${drawer.button("Menu")}
      <div class="name"><h1 class=${title.length > 16 ? "long" : ""}>${title}</h1><p>${tag} ${status ? html`<span>${status}</span>` : nothing}</p></div>
      ${tools} ${details ? drawer.button("Details") : nothing} ${drawer.button("Rules")}
      ${panels.map(({ name, count }) => drawer.button(name, drawer.open === name ? 0 : count))}
    </header>`;
  }

  #help() {
    const { goal = this.#game.summary, map } = this.#regions;
    return helpLine(this.#host, this.#dress.rule ?? html`<b>Goal</b> ${goal}`, map ? this.#map.buttons : nothing);
  }

  #prompt() {
    const [host, frame, dress] = [this.#host, this.withTurn(this.#frame), this.#dress];
    const toggle = () => {
      this.#resultHidden = !this.#resultHidden;
      this.#draw(false);
    };
    const buttons = dress.result
      ? html`<button class="result-switch" @click=${toggle}>${this.#resultHidden ? "Show result" : "Hide result"}</button>`
      : this.#playing
        ? moveButtons(host, this.#hints, isYourMove(this.#frame))
        : nothing;
    const hasLeft = this.#playing && frame.resigned.includes(frame.seat);
    const asked = frame.result || hasLeft ? nothing : [dress.asked ?? this.#regions.prompt, dress.note];
    return promptLine(host, {
      banner: dress.banner ?? turnBanner(this.#match, frame, this.#playing),
      asked,
      away: dress.away,
      buttons,
    });
  }

  /** `part(name, draw)` leaves a part as it is, unless it is being drawn. */
  #markup(part) {
    const [match, frame, drawer] = [this.#match, this.withTurn(this.#frame), this.#drawer];
    const { notices, result, coach, prompt, missed, away, menu, panels = [], bare } = this.#dress;
    const { hand, controls, details, bar, seat, map, dock = 6.25, news: shorten } = this.#regions;
    const { fault } = this.#board;
    const bodies = {
      Menu: () => drawer.menu(menu),
      Rules: () => drawer.rules(),
      Log: () => logPanel(match, this.#log),
      Details: () => this.#region("details", details),
      ...Object.fromEntries(panels.map(({ name, body }) => [name, body])),
    };
    // Whoever only looks through a seat's eyes gets its hand, and no buttons.
    const buttons = this.#playing && "controls" in this.#regions;
    const docked = frame.seat !== null && !result && (buttons || "hand" in this.#regions);
    const dockRem = "controls" in this.#regions && !buttons ? Math.max(ROW_REM, dock - ROW_REM) : dock;
    const seats = match.players.length;
    const states = {
      open: drawer.open,
      bare,
      barred: bar,
      coached: coach,
      over: result,
      many: seats > 4,
      yours: this.#playing && isYourMove(frame) && !prompt,
    };
    const classes = Object.keys(states).filter((name) => states[name]);
    const seatLine = seat && ((each) => this.#region("seat", seat(each)));
    const isTheLog = drawer.open !== "Log" && drawer.open !== "Chat";
    return html`<div class="table-grid ${part("around", () => classes.join(" "))}" .style=${`--dock: ${dockRem}rem; --across: ${seats > 4 ? Math.min(4, Math.ceil(seats / 2)) : seats}`}>
      ${part("around", () => [this.#header(), seatList(match, frame, this.#playing ? frame.seat : null, seatLine)])}
      <div class="table-notices">
        ${part("around", () => [
          refusal(fault && `This game's own board failed, so here is a plain one. ${fault}`),
          notices,
          coach ? html`<div class="table-coach" data-region="coach" role="status">${coach}</div>` : nothing,
        ])}
      </div>
      <div class="table-stage ${part("stage", () => (map ? "space" : ""))}" data-region="stage">${part("stage", () => this.#region("bar", bar))}${this.#stage}${part("help", () => this.#help())}</div>
      <div class="table-prompt" data-region="prompt">${part("prompt", () => prompt ?? this.#prompt())}</div>
      ${part("dock", () => (docked ? html`<div class="table-dock">${this.#region("hand", hand)}${this.#region("controls", buttons && controls)}</div>` : nothing))}
      <div class="table-over">
        ${part("around", () => (result ? html`<div class="table-ending ${this.#resultHidden ? "hidden" : ""}">${result}</div>` : nothing))}
        ${this.#moments.markup}
      </div>
      <div class="table-beside">
        ${part("around", () => (drawer.open === "Details" || (result && !this.#resultHidden) ? nothing : this.#region("details", details)))}
        <div class="table-news">${part("news", () => news(match, this.#log, { fresh: this.#fresh, shorten, isTheLog }))}${part("around", () => [missed ?? drawer.button("Log"), away])}</div>
      </div>
      ${part("around", () => drawer.markup(bodies))}
    </div>`;
  }
}

// Runs one board: keeps its draft, turns pointing into moves, and knows what to say of the thing pointed at.

import { Clicks } from "./clicks.js";
import { firstChoice, MOVES, neighbour } from "./keyboard.js";
import { isChoice, offered, same } from "./offers.js";
import { targets } from "./targets.js";

const ANYTHING = "[data-target], [data-explains]";
const FIELDS = "input, textarea, select";
const TOUCHED_HELP_MS = 8_000;
/** A finger that stays this long is asking, and not just tapping. */
const HELD_MS = 180;
const NO_DRAFT = Object.freeze({});

export class BoardHost {
  /** The move that awaits confirmation, and the one that is on its way. Each is a target. */
  pending = null;
  sent = null;
  /** Whether the move on its way was confirmed. */
  confirmed = false;
  /** `{label, about, reason}` of what was last touched or pointed at, or null. */
  help = null;
  #root;
  #calls;
  #redraw;
  #clicks;
  #frame;
  #drafts = [];
  #look = {};
  #typed = {};
  #pointed = null;
  #helpTimer = 0;
  #heldTimer = 0;
  #hintShown = null;
  /** Whether a key made the last choice, and the focus has yet to reach the next. */
  #leading = false;
  #draftedInDock = false;
  /** The element of the last choice, until the board has been drawn with it. */
  #tapped = null;

  /**
   * `calls` has `play(move, number)`, `whyNot(move)`, `veto(move)`, `hint()` and `oneTap`. Without `play`, the board is only looked at.
   * `redraw(boardToo)` is called after each change.
   */
  constructor(root, calls, redraw) {
    [this.#root, this.#calls, this.#clicks] = [root, calls, new Clicks(root)];
    this.#redraw = (boardToo) => {
      clearTimeout(this.#heldTimer);
      this.#heldTimer = 0;
      redraw(boardToo);
    };
    const on = (type, listener) => root.addEventListener(type, listener);
    on("click", (event) => this.#activate(event));
    on("keydown", (event) => this.#key(event));
    on("pointerdown", (event) => this.#press(event));
    // A finger needs no focus. Moving it, or removing what has it, would lay the page out in the midst of the tap.
    on("mousedown", (event) => {
      const isHeld = root.contains(document.activeElement) && !document.activeElement.matches(FIELDS);
      const chooses = event.target.closest(`${ANYTHING}, [data-confirm]`) && !event.target.closest(FIELDS);
      if (this.#clicks.touching && isHeld && chooses) event.preventDefault();
    });
    on("pointerover", (event) => event.pointerType === "touch" || this.#point(event.target));
    on("pointerleave", (event) => event.pointerType === "touch" || this.#point(root));
    // A finger that drags the map isn't asking about what it began on.
    on("gotpointercapture", ({ target }) => target.matches(".map-pane") && !this.pending && this.#tell(null));
    on("focusin", (event) => this.#clicks.touching || this.#point(event.target));
    on("input", ({ target }) => {
      if (!target.dataset.typing) return;
      this.#typed = { ...this.#typed, [target.dataset.typing]: target.value };
      redraw(true);
    });
  }

  take(frame) {
    const before = this.#frame;
    this.#frame = frame;
    const moved = frame.move_number !== before?.move_number || frame.seat !== before.seat;
    if (moved || !frame.offers.length) {
      this.#drafts = this.sent?.then && frame.offers.length ? [{ value: this.sent.then }] : [];
      this.pending = this.#pointed = this.sent = null;
    }
    if (moved || (this.help?.reason && !same(frame.offers, before.offers))) this.help = null;
    if (this.pending && !offered(frame.offers, this.pending.value)) this.pending = null;
  }

  /** The fields of the board's argument that come from pointing. */
  get input() {
    const shown = this.sent ?? this.pending ?? this.#pointed;
    return {
      draft: this.#drafts.at(-1)?.value ?? NO_DRAFT,
      preview: shown?.kind === "play" ? shown.value : null,
      settings: this.#look,
      typed: this.#typed,
    };
  }

  /** The labels of the targets that made the draft. */
  get trail() {
    return this.#drafts.map(({ label }) => label).filter(Boolean);
  }

  get canGoBack() {
    return Boolean(this.pending || this.#drafts.length) && !this.sent;
  }

  back(event) {
    // Cancel and Hint take each other's place, so a double click mustn't press both.
    if (event && this.pending?.hinted && event.detail && this.#clicks.isSecond(event)) return;
    if (event) this.#clicks.count(event);
    if (this.pending) this.pending = null;
    else this.#drafts.pop();
    this.help = this.#pointed = null;
    this.#redraw(true);
  }

  dropDraft() {
    this.#drafts = [];
    this.pending = this.#pointed = this.help = null;
  }

  confirm(event) {
    if (!this.pending) return;
    this.#clicks.count(event);
    this.#leading = !event.detail;
    this.#play(this.pending);
  }

  /** The expert's move awaits confirmation, in place of any move that the player had begun. */
  async suggest(event) {
    if (event.detail && this.#clicks.isSecond(event)) return;
    this.#clicks.count(event);
    const begun = this.#drafts.at(-1);
    const say = (help) => {
      this.help = help;
      this.#redraw(true);
    };
    say({ label: "Hint", about: "The expert is thinking…" });
    try {
      const { move, move_number, label, long } = await this.#calls.hint();
      if (move_number !== this.#frame.move_number || begun !== this.#drafts.at(-1) || this.pending || this.sent) return;
      this.#drafts = [];
      this.pending = { kind: "play", value: move, label, long, hinted: true };
      say({ about: "This is what the expert would play, knowing only what you know." });
      if (!event.detail) this.#root.querySelector("[data-confirm]")?.focus();
    } catch (error) {
      say({ reason: error.message, refused: true });
    }
  }

  /** The targets of a hint, the first time that it is asked, so that a map goes there only once. */
  newlyHinted() {
    const isNew = this.pending?.hinted && this.pending !== this.#hintShown;
    this.#hintShown = this.pending;
    return isNew ? this.#root.querySelectorAll("[data-chosen]") : [];
  }

  /** Call it after each drawing in which the seat is asked something. */
  leadKeyboard() {
    if (!this.#leading || this.sent) return;
    const focused = document.activeElement;
    const stays = focused.matches(`${MOVES}, [data-autofocus], [data-confirm]`);
    const next = stays ? focused : firstChoice(this.#root, focused, this.#draftedInDock);
    this.#leading = !next;
    next?.focus();
  }

  /** Marks the chosen move's targets, and any other choice until the part of the table that has it is `drawn`. Says if there is such a choice. */
  markChosen(drawn) {
    if (!this.#tapped?.isConnected || drawn?.contains(this.#tapped)) this.#tapped = null;
    const chosen = (this.sent ?? this.pending)?.value;
    for (const element of this.#root.querySelectorAll(chosen ? "[data-target=play], [data-chosen]" : "[data-chosen]")) {
      element.toggleAttribute("data-chosen", Boolean(chosen) && same(targets.get(element)?.value, chosen));
    }
    return this.#tapped?.toggleAttribute("data-chosen", true);
  }

  #at(element, selector = ANYTHING) {
    return targets.get(element.closest(selector)) ?? null;
  }

  /** Says whether the help has changed. */
  #explain(target) {
    const help = target && (target.about || target.label) ? { label: target.label, about: target.about } : null;
    // A reason stays while the pointer is on the thing that gave it, and a move's refusal until the next choice.
    const told = this.help?.refused || (this.help?.label === help?.label && this.help?.about === help?.about);
    if (!told) this.help = help;
    return !told;
  }

  #tell(target, boardToo = false) {
    if (this.#explain(target) || boardToo) this.#redraw(boardToo);
  }

  #press(event) {
    this.#leading = false;
    clearTimeout(this.#helpTimer);
    if (event.pointerType !== "touch") return;
    // A touch that can choose nothing would be explained as if it had.
    if (!this.sent && !this.#clicks.isSecond(event) && this.#explain(this.#at(event.target))) {
      // It may be the start of a tap or a drag, and then words would only flash and delay it.
      this.#heldTimer = setTimeout(() => this.#redraw(false), HELD_MS);
    }
    // A finger never leaves, so its explanation goes by itself.
    this.#helpTimer = setTimeout(() => this.pending || this.#tell(null), TOUCHED_HELP_MS);
  }

  #point(element) {
    const target = this.#at(element, "[data-target]");
    const pointed = target?.kind === "play" ? target : null;
    const changed = !same(pointed?.value, this.#pointed?.value);
    this.#pointed = pointed;
    this.#tell(this.#at(element), changed);
  }

  #key(event) {
    const { key, target } = event;
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    if (key === "Tab" || key.startsWith("Arrow")) this.#leading = false;
    if (key === "Escape") return this.back();
    if (target.closest("input, textarea, select, .table-drawer, .table-news")) return;
    if ((key === "Enter" || key === " ") && target.matches(ANYTHING)) {
      event.preventDefault();
      if (!event.repeat) this.#activate(event);
    } else if (this.#calls.play || event.shiftKey) {
      const start = target === this.#root && !event.shiftKey && key.startsWith("Arrow") && firstChoice(this.#root, target);
      const next = start || neighbour(this.#root, target, key, event.shiftKey ? ANYTHING : "[data-target]");
      if (next) event.preventDefault();
      next?.focus();
    }
  }

  /** Whether there is nothing else that the player could do. */
  #isForced(move) {
    const { offers } = this.#frame;
    if (offers.length === 1 && !Object.values(offers[0]).some(isChoice)) return true;
    return [...this.#root.querySelectorAll(MOVES)].every((each) => same(targets.get(each).value, move));
  }

  #activate(event) {
    const target = this.#at(event.target, '[data-target], [data-explains="why"]');
    if (!target && this.#heldTimer) this.#redraw(false);
    if (!target || !event.target.isConnected || (this.sent && target.kind !== "look") || !this.#clicks.isMeant(event)) return;
    if (this.help?.refused) this.help = null;
    if (!target.kind) return this.#sayWhy(target);
    this.#leading = !event.detail && target.kind !== "look";
    this.#draftedInDock = target.kind === "step" && Boolean(event.target.closest(".table-dock"));
    const veto = target.kind === "play" && this.#calls.veto?.(target.value);
    if (veto) {
      this.dropDraft();
      this.help = { reason: veto, refused: true };
    } else if (target.kind === "play") {
      const asks = target.confirm ?? (this.#clicks.touching && !this.#calls.oneTap && !this.#isForced(target.value));
      if (!asks || same(this.pending?.value, target.value)) {
        this.#clicks.count(event);
        return this.#play(target);
      }
      this.pending = target;
      // On touch a second tap confirms. A mouse is asked only about grave moves, which a double click mustn't make.
      if (target.confirm) this.#clicks.count(event);
    } else {
      if (target.kind === "look") this.#look = { ...this.#look, ...target.value };
      else {
        if (!target.repeats) this.#clicks.count(event);
        this.#drafts = Object.keys(target.value).length ? [...this.#drafts, target] : [];
      }
      this.pending = this.#pointed = null;
      this.#tapped = event.target.closest("[data-target]");
      // A finger never leaves, so its explanation would stay over the board.
      if (this.#clicks.touching) this.help = null;
    }
    this.#redraw(true);
  }

  async #sayWhy({ label, about, why }) {
    const asks = typeof why !== "string";
    if (!this.#calls.play || this.#frame.result || (asks && !this.#calls.whyNot)) return;
    const help = { label, about, reason: asks ? "Not now…" : why };
    this.help = help;
    this.#redraw(false);
    if (!asks) return;
    help.reason = await this.#calls.whyNot(why).catch((error) => error.message);
    this.#redraw(false);
  }

  async #play(target) {
    // The board already shows a move that has awaited confirmation.
    const shown = same(this.pending?.value, target.value);
    [this.sent, this.pending, this.help] = [target, null, null];
    this.confirmed = shown;
    this.#redraw(!shown);
    try {
      await this.#calls.play(target.value, this.#frame.move_number);
      if (!Object.keys(this.#typed).length) return;
      this.#typed = {};
    } catch (error) {
      this.help = { reason: error.message, refused: true };
      if (this.sent === target) this.sent = null;
    }
    this.#redraw(true);
  }
}

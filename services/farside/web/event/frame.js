// What an event's pages share: its heading, its tabs, and the call to the reader's table.

import { isFirstCallTo } from "../match/memory.js";
import { games } from "../shell/games.js";
import { go, setQuery } from "../shell/router.js";
import { Action, embedButton, everySecond, saveFile, switcher } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { isArena, isArenaRound, untilBell } from "./arena.js";
import { LiveEvent } from "./follow.js";
import { hasTimer, roundTimer } from "./timer.js";
import { addressOf, due, fieldInWords, gameOf, isGoing, isKnockout, kindOf } from "./words.js";

const CALLS = ["check_in", "take_seat", "play"];

function tabsOf(event) {
  const league = event.kind === "league";
  const begun = event.stages.length > 0;
  return [
    ["", event.you ? "My place" : "Overview"],
    begun && event.settings.in_person && isGoing(event) && !event.you && !event.you_direct && ["/find", "My table"],
    begun && ["/pairings", league ? "Fixtures" : event.stages.every(isArena) ? "Tables" : "Pairings"],
    begun && ["/standings", league ? "Divisions" : "Standings"],
    event.settings.teams && ["/teams", "Teams"],
    event.stages.some(isKnockout) && ["/bracket", "Bracket"],
    ["/entrants", "Players"],
    begun && league && ["/archive", "Archive"],
    ["/log", "Log"],
    event.you_direct && ["/desk", "Desk"],
  ].filter(Boolean);
}

export function timing(event) {
  const { round, next_ms, status, paused } = event;
  if (hasTimer(round)) return roundTimer(round);
  if (paused) return nothing;
  if (round?.status === "running" && isArenaRound(event, round)) return untilBell(round.ends_ms);
  if (round?.status === "running" && round.ends_ms) return html`Time is called at ${due(round.ends_ms)}`;
  return next_ms ? html`${status === "registration" ? "Starts" : "Next round"}: ${due(next_ms)}` : nothing;
}

export class EventPage extends LiveEvent {
  game = null;
  /** While it is printed, its lists aren't paged. */
  whole = false;
  #page;
  #tab;
  #body;
  #drawn = false;

  /** `body(event, data)` is the markup under the tabs. `tab` is the end of the address of the one to mark. */
  constructor(page, { tab, fetch = () => null, body, expected }) {
    let hosted = [];
    const fetchAll = (event, read) => {
      this.game = gameOf(event.settings, hosted);
      return fetch(event, read);
    };
    super(page.params.id, { signal: page.signal }, fetchAll, () => this.#goToTable() || this.draw());
    [this.#page, this.#tab, this.#body, this.signal] = [page, tab, body, page.signal];
    everySecond(() => document.querySelector(".countdown"), this.draw, page.signal);
    const printWhole = (key) => {
      if (key.key !== "p" || !(key.ctrlKey || key.metaKey) || tab === "/desk") return;
      key.preventDefault();
      this.print();
    };
    addEventListener("keydown", printWhole, { signal: page.signal });
    addEventListener("afterprint", () => this.whole && this.#showWhole(false), { signal: page.signal });
    games().then((found) => {
      hosted = found;
      this.follow(page.fail, expected);
    }, page.fail);
  }

  #showWhole(whole) {
    this.whole = whole;
    return this.update();
  }

  print = async () => {
    if (document.querySelector(".paged.partial")) await this.#showWhole(true);
    print();
  };

  /** A director who plays too isn't taken from the desk. */
  #goToTable() {
    const match_id = this.event.you?.action === "play" && this.event.you.match_id;
    const going = match_id && this.#tab !== "/desk" && isFirstCallTo(match_id);
    if (going) go(`/matches/${match_id}`);
    return going;
  }

  /** A number in the address's query, or 0. */
  chosen(name) {
    return Math.max(0, Number.parseInt(new URLSearchParams(location.search).get(name), 10) || 0);
  }

  choose(values) {
    setQuery(values);
    this.update();
  }

  stageSwitcher(current, stages = this.event.stages) {
    const choices = stages.map(({ stage, name }) => [stage, name]);
    return choices.length > 1 ? switcher("Stage", choices, current?.stage, (stage) => this.choose({ stage })) : nothing;
  }

  #download = new Action(async (what, format) => {
    const file = await this.ask("ExportEvent", { what, format });
    saveFile(file.file_name, file.media_type, [file.content]);
  }, () => this.draw());

  /** `what` is "standings", "pairings" or "teams". */
  waysOut(what, more) {
    const save = (format) => html`<button class="slim" @click=${() => this.#download.run(what, format)}>${format.toUpperCase()}</button>`;
    return html`<div class="row ways-out no-print">
        ${more}
        <button class="slim" @click=${this.print}>Print</button>
        <a class="button slim" target="_blank" href=${addressOf(this.event, `/plain?show=${what}`)}>Projector view</a>
        ${save("csv")} ${save("json")} ${embedButton(addressOf(this.event, this.#tab + location.search), "slim")}
      </div>
      ${this.#download.refusal}`;
  }

  draw = () => {
    const { event, game } = this;
    if (!event) return;
    const tabs = tabsOf(event);
    const called = CALLS.includes(event.you?.action);
    const link = ([rest, words]) => html`<a href=${addressOf(event, rest)} aria-current=${rest === this.#tab ? "page" : nothing}>${words}</a>`;
    const here = this.#tab && tabs.find(([rest]) => rest === this.#tab)?.[1];
    this.#page.title([called && "● Your turn to act", here, event.settings.name].filter(Boolean).join(" · "));
    this.#page.show(html`<div class="event stack">
      <header>
        <p class="muted small"><bdi>${game.title}</bdi> ${kindOf(event)} · ${fieldInWords(event)}${event.series_id ? html` · Part of <a href="/series/${event.series_id}"><bdi>${event.series_name || "a series"}</bdi></a>` : nothing}</p>
        <h1><bdi>${event.settings.name}</bdi></h1>
        <p class="headline ${this.#tab === "/desk" ? "at-desk" : ""}"><span role="status">${event.headline}</span> <span class="muted">${timing(event)}</span></p>
      </header>
      <nav class="tabs no-print" aria-label="Event">${tabs.map(link)}</nav>
      ${called && this.#tab
        ? html`<p class="notice no-print">${event.you.advice} <a href=${event.you.match_id ? `/matches/${event.you.match_id}` : addressOf(event)}>Go there</a></p>`
        : nothing}
      ${this.#body(event, this.data)}
    </div>`);
    // A phone's one row of tabs scrolls, and starts at the open one.
    const open = !this.#drawn && document.querySelector(".event .tabs [aria-current]");
    if (open) open.parentElement.scrollLeft = open.offsetLeft - innerWidth / 2;
    this.#drawn = true;
  };
}

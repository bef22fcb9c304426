// Matches as a list of links, a page at a time.

import { who } from "../board/seats.js";
import { span } from "../setup/clocks.js";
import { call, callArchived } from "../shell/api.js";
import { fileOf } from "../shell/games.js";
import { isMe, ownMatches } from "../shell/me.js";
import { Action, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { asPlanned } from "./open.js";
import { unusualReason, verdict } from "./outcome.js";

const PAGE_MATCHES = 20;
const PAGES_READ_MAX = 25;

const isBotsOnly = ({ players }) => players.every(({ bot }) => bot);

export function cover(game) {
  const picture = game && fileOf(game, "cover.svg");
  return html`<div class="cover space">${picture ? html`<img src=${picture} alt="" />` : html`<span aria-hidden="true">${game && [...game.title][0]}</span>`}</div>`;
}

function standing(match) {
  const { result, seat, status } = match;
  if (match.your_move) return html`<span class="tag strong">Your move</span>`;
  if (seat === null && match.invited.some(isMe)) return html`<span class="tag strong">${match.challenge ? "Challenge" : "Rematch offered"}</span>`;
  if (result) return html`<span class="small">${verdict(match, result, seat)}</span>`;
  const live = seat !== null ? "In play" : match.delay_s ? `${span(match.delay_s)} behind` : "Live";
  return html`<span class="tag">${{ waiting: "Waiting for players", held: "On hold" }[status] ?? live}</span>`;
}

/** `games` are the server's. A finished match leads to its replay. */
export const matchLinks = (matches, games) => html`
  <ul class="matches grid">
    ${matches.map((match) => {
      const game = games.find((each) => each.id === match.game);
      const variant = game?.presets.find(({ name }) => name === match.variant);
      return html`<li>
        <a class="card" href="/matches/${match.match_id}${match.result && !match.closed ? "/replay" : ""}">
          ${cover(game)}
          <div class="grow">
            <div class="row spread"><h3>${game?.title ?? match.game}</h3>${standing(match)}</div>
            <div class="row players">${match.players.map((_, seat) => who(asPlanned(match), seat))}</div>
            ${match.result ? unusualReason(match, match.result) : nothing}
            <small class="muted">${when(match.finished_ms || match.created_ms)}${variant ? ` · ${variant.title}` : ""}${match.rated ? " · rated" : ""}${match.casters.some(isMe) ? " · you cast it" : ""}</small>
          </div>
        </a>
      </li>`;
    })}
  </ul>
`;

export class MatchList {
  matches = [];
  #wanted;
  #more = false;
  #fault;
  #request;
  #signal;
  #showMore;

  /** `request` is for ListMatches. */
  constructor(request, redraw, signal, wanted = PAGE_MATCHES) {
    [this.#request, this.#signal, this.#wanted] = [request, signal, wanted];
    this.#showMore = new Action(() => this.refresh((this.#wanted += PAGE_MATCHES)), redraw);
  }

  async refresh() {
    const found = [];
    let page = "";
    // A page can be short, or empty, and still have a next one.
    for (let read = 0; read < PAGES_READ_MAX && found.length < this.#wanted && (page || !read); read++) {
      const answer = await (this.#request.status === "finished" ? callArchived : call)("ListMatches", { ...this.#request, page, limit: Math.min(PAGE_MATCHES, this.#wanted) }, { signal: this.#signal });
      this.#fault = answer.fault;
      if (answer.fault) return;
      found.push(...answer.matches);
      page = answer.next_page;
    }
    // A server's demo keeps starting new matches, which would bury those of people.
    if (!this.#request.status) found.sort((a, b) => isBotsOnly(a) - isBotsOnly(b));
    this.matches = found.slice(0, this.#wanted);
    this.#more = Boolean(page) || found.length > this.#wanted;
    if (this.#request.mine && !this.#request.status) ownMatches.dispatchEvent(new CustomEvent("listed", { detail: found }));
  }

  markup(games, whenEmpty) {
    return html`${this.matches.length ? matchLinks(this.matches, games) : html`<p class="empty">${this.#fault ?? whenEmpty}</p>`}
    ${this.#more ? html`<p><button @click=${this.#showMore.run}>Show more</button></p>` : nothing} ${this.#showMore.refusal}`;
  }
}

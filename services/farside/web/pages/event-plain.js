// An event with nothing to click, for a projector or a stream. It is always the public's view, whoever opens it.

import { isArena } from "../event/arena.js";
import { Bracket } from "../event/bracket.js";
import { LiveEvent } from "../event/follow.js";
import { timing } from "../event/frame.js";
import { podium } from "../event/podium.js";
import { standingsHeading, standingsTable } from "../event/standings.js";
import { tableCards } from "../event/tables.js";
import { teamsTable } from "../event/teams.js";
import { hasTimer, roundTimer } from "../event/timer.js";
import { addressOf, fieldInWords, isGoing, isKnockout, joinAddress, nameOf } from "../event/words.js";
import { absolute, onlyHereNotice, qrCode } from "../shell/qr.js";
import { everySecond } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

export const plain = true;

const TURN_EVERY_MS = 9_000;
const ROWS_IN_A_COLUMN = 12;
const ROWS_AT_ONCE_MAX = 72;
const TEAMS_BESIDE_MAX = 6;
const BRACKET_ROUNDS_MAX = 3;

export default function ({ params, query, signal, show, title, fail }) {
  const overlay = query.has("overlay");
  document.documentElement.dataset.layout = overlay ? "wall overlay" : "wall";

  let offset = 0;
  const page = () => ({ limit: ROWS_AT_ONCE_MAX, offset });

  function fetch(event, read) {
    const hasTeams = event.settings.teams && event.status !== "cancelled";
    if (hasTeams && query.get("show") === "teams") return { teams: read("GetTeamStandings", page()) };
    const data = ofPlayers(event, read);
    return hasTeams && "standings" in (data ?? {}) && !overlay ? { ...data, teams: read("GetTeamStandings", { limit: TEAMS_BESIDE_MAX }) } : data;
  }

  function ofPlayers(event, read) {
    if (event.status === "cancelled" || !(event.stages.length || isGoing(event))) return {};
    if (!event.stages.length || (event.open_arena && !event.entrants)) return read("ListEntrants", page());
    if (event.podium || !isGoing(event)) return { standings: read("GetStandings", { stage: event.podium?.stage, ...page() }) };
    const stage = event.stages.at(-1);
    const fits = isKnockout(stage) && !stage.finished_ms && stage.rounds <= BRACKET_ROUNDS_MAX;
    if (fits && !overlay && !query.has("show")) return { rounds: read("ListRounds") };
    if (query.get("show") === "timer" && hasTimer(event.round)) return { timer: true };
    const wanted = (query.get("show") !== "timer" && query.get("show")) || (event.round?.status === "running" && (event.settings.in_person || !isArena(stage)) ? "pairings" : "standings");
    return wanted === "pairings" ? { round: read("GetRound", page()) } : { standings: read("GetStandings", page()) };
  }
  const live = new LiveEvent(params.id, { signal, token: null }, fetch, draw);
  let hadPodium = false;

  function welcome(event, entrants) {
    const address = joinAddress(event, query.get("code"));
    const names = entrants.filter(({ status }) => status === "entered").map((each) => html`<li><bdi>${nameOf(each)}</bdi></li>`);
    return html`<div class="welcome">
      <div class="stack">${qrCode("Link to the event", address)}<code>${absolute(address)}</code>${onlyHereNotice(address)}</div>
      <div class="stack"><h2>${fieldInWords(event)} so far</h2><ul>${names}</ul></div>
    </div>`;
  }

  const finder = (event) => html`<div class="scan">${qrCode("Find your table", addressOf(event, "/find"))}<small>Find your table</small></div>`;

  const teamSheet = (event, teams) => (teams?.rows.length ? html`<section class="card sheet">${teamsTable(event, teams.rows)}</section>` : nothing);

  function places(event, standings, teams) {
    const { stage, groups, tiebreaks } = standings;
    const column = (name, rows) => html`<section class="card sheet">
      ${stage.groups.length > 1 ? html`<h3>${name}</h3>` : nothing}${standingsTable(event, standings, rows, overlay ? [] : tiebreaks.slice(0, 1))}
    </section>`;
    const halves = ({ name, rows }) => {
      const half = Math.ceil(rows.length / 2);
      return stage.groups.length > 1 || overlay || rows.length <= ROWS_IN_A_COLUMN ? column(name, rows) : [column(name, rows.slice(0, half)), column(name, rows.slice(half))];
    };
    return html`<div class="sheets">${teamSheet(event, teams)}${groups.map(halves)}</div>`;
  }

  function draw() {
    const { event, data } = live;
    const { entrants, round, rounds, standings, teams, timer } = data;
    title(event.settings.name);
    if (event.podium && !hadPodium) scrollTo(0, 0);
    hadPodium = Boolean(event.podium);
    const header = html`<header class="row spread ${hasTimer(event.round) && !overlay ? "stays" : ""}">
        <div>
          <h1><bdi>${event.settings.name}</bdi></h1>
          <p>${standings && isGoing(event) && !event.podium ? standingsHeading(standings) : event.headline} <span class="muted">${hasTimer(event.round) ? nothing : timing(event)}</span></p>
        </div>
        ${timer ? nothing : roundTimer(event.round)}
        ${entrants || overlay || !isGoing(event) ? nothing : event.settings.in_person && !isArena(event.stages.at(-1)) ? finder(event) : qrCode("Link to the event", joinAddress(event, query.get("code")))}
      </header>`;
    show(html`<div class="projected wall stack ${overlay ? "overlay" : ""}">
      ${event.podium && !overlay ? html`<div class="ending">${header}${podium(event)}</div>` : header}
      ${timer ? roundTimer(event.round) : entrants ? welcome(event, entrants) : rounds ? new Bracket(event, rounds).onScreen : round ? tableCards(event, round) : standings ? places(event, standings, teams) : teamSheet(event, teams)}
    </div>`);
  }

  // Nobody is there to scroll, so a long list turns its own pages. A podium stays, unless the standings were asked for.
  async function turn() {
    if (!live.data || (hadPodium && !["standings", "teams"].includes(query.get("show")))) return;
    const isAtEnd = scrollY + innerHeight >= document.body.scrollHeight - 2;
    const { paging } = live.data.round ?? live.data.standings ?? live.data.teams ?? live.data;
    if (isAtEnd && paging) {
      offset = paging.offset + ROWS_AT_ONCE_MAX < paging.total ? paging.offset + ROWS_AT_ONCE_MAX : 0;
      await live.update();
    }
    const covered = document.querySelector(".wall > .stays")?.offsetHeight ?? 0;
    scrollTo({ top: isAtEnd ? 0 : scrollY + (innerHeight - covered) * 0.85, behavior: "smooth" });
  }
  const timer = overlay ? 0 : setInterval(turn, TURN_EVERY_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  everySecond(() => document.querySelector(".countdown"), draw, signal);
  live.follow(fail);
}

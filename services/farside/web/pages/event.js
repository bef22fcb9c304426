// An event's own page. For an entrant, it says where they stand and takes them to their table.

import { Bracket } from "../event/bracket.js";
import { finalistsCard } from "../event/finalists.js";
import { EventPage } from "../event/frame.js";
import { listsPartners, Place } from "../event/place.js";
import { standingsHeading, standingsNotes, standingsTable } from "../event/standings.js";
import { leadingTeams, teamsInWords } from "../event/teams.js";
import { addressOf, figure, isGoing, isKnockout, isYou, joinAddress } from "../event/words.js";
import { playerLink } from "../players/links.js";
import { clockAndRule, span } from "../setup/clocks.js";
import { unusualOptions } from "../setup/options.js";
import { ratedRules, unratedTables } from "../setup/rated.js";
import { Chat } from "../shell/chat.js";
import { Dialog } from "../shell/dialog.js";
import { linkToShare } from "../shell/qr.js";
import { counted, facts, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const LEADERS = 5;
const BRACKET_PLAYERS_MAX = 16;

function terms({ settings, directors, waiting, format_text }, game) {
  const { league, terms } = settings;
  const caveats = settings.rated && `${ratedRules(game, settings.options ?? {})} ${unratedTables(game, settings)}`.trim();
  const listed = facts([
    ["Game", html`${game.id ? html`<a href="/games/${game.id}">${game.title}</a>` : html`<bdi>${game.title}</bdi>`}, at tables of ${settings.table_size}${settings.pairs ? " pairs" : ""}${settings.in_person ? ", in person" : ""}`],
    settings.venue && ["Venue", html`<bdi>${settings.venue}</bdi>`],
    ["Format", format_text],
    settings.teams && ["Teams", teamsInWords(settings.teams)],
    ...settings.stages.map(({ bots_after_s }) => bots_after_s && ["Bots", `Fill your table after ${span(bots_after_s)}, and get no points`]),
    settings.self_report && ["Results", "Reported by the players, once two at a table agree"],
    league && ["Fixtures", `One every ${counted(league.fixture_days, "day")}${settings.zone ? `, by the clocks of ${settings.zone.replaceAll("_", " ")}` : ""}`],
    league && ["Each season", `${league.promote} up and ${league.promote} down${league.holiday_days ? `, ${counted(league.holiday_days, "holiday day")}` : ""}`],
    settings.starts_ms && ["Start", when(Number(settings.starts_ms))],
    !settings.in_person && ["Clock", game.real_time ? "Real time" : clockAndRule(settings.clock)],
    terms?.time_cap_s && ["Time cap", `${span(terms.time_cap_s)} a round`],
    terms?.delay_s && ["Spectators", `${span(terms.delay_s)} behind`],
    ...settings.points.map(({ table_size, points }) => [`Points at a table of ${table_size}`, points.map(figure).join(", ")]),
    ...unusualOptions(game, settings.options ?? {}).map(([title, words]) => [`${title} in a game`, words]),
    settings.duplicate && ["Deals", "The same at every table"],
    game.id && ["Rated", settings.rated ? "Yes" : "No"],
    settings.cap && ["Places", `${settings.cap}${waiting ? `, and ${waiting} waiting` : ""}`],
    ["Directed by", html`<span class="row">${directors.map(playerLink)}</span>`],
  ]);
  return [listed, caveats ? html`<p class="muted small">The event is rated. ${caveats}</p>` : nothing];
}

const isInLatestStage = ({ you, stages }) => Boolean(you?.standing) && you.stage === stages.length;

function leaders(event, standings) {
  const [{ name, rows }] = standings.groups;
  const own = isInLatestStage(event) && !rows.some(({ entrant }) => isYou(event, entrant)) ? [event.you.standing] : [];
  return html`<section class="card stack">
    <div class="row spread">
      <h2>${standingsHeading(standings)}${standings.stage.groups.length > 1 ? ` · ${name}` : ""}</h2>
      <a href=${addressOf(event, "/standings")}>In full</a>
    </div>
    ${standingsTable(event, standings, [...rows, ...own], [])}
    ${standingsNotes(standings)}
  </section>`;
}

const bracket = (event, rounds) => html`<section class="stack">
  <div class="row spread"><h2>${rounds.stage.name}</h2><a href=${addressOf(event, "/bracket")}>In full</a></div>
  ${new Bracket(event, rounds).onScreen}
</section>`;

/** Nobody has a place while they are still in a knockout, so a small one is shown as its bracket. */
function fetch(event, read) {
  const group = event.stages.at(-1)?.groups.length > 1 ? (isInLatestStage(event) ? event.you.group : 1) : undefined;
  const standings = read("GetStandings", { limit: LEADERS, group });
  const teams = event.settings.teams && read("GetTeamStandings", { limit: LEADERS });
  const entrants = listsPartners(event) && read("ListEntrants");
  return { standings, teams, entrants, rounds: standings && hasSmallBracket(standings) && read("ListRounds") };
}

const hasSmallBracket = ({ stage, paging }) => stage && isKnockout(stage) && !stage.finished_ms && paging.total <= BRACKET_PLAYERS_MAX;

export default function (page) {
  const view = new EventPage(page, { tab: "", fetch, body, expected: [["GetStandings", { limit: LEADERS }]] });
  const place = new Place(view, new Dialog(page.signal), page.query.get("code"), page.signal);
  const chat = new Chat({ event_id: page.params.id }, view.draw, page.signal);
  let part = null;

  function body(event, { standings, teams, rounds }) {
    // Entering the event, or being made a director, opens its chat.
    const was = part;
    part = `${Boolean(event.you)} ${event.you_direct}`;
    if (was && was !== part) chat.listen();
    const joining = isGoing(event) && event.settings.registration !== "closed" && (event.status === "registration" || event.open_arena || event.kind === "league");
    return html`<div class="columns overview">
      <div class="stack">
        ${place.markup(event)} ${finalistsCard(event)} ${rounds ? bracket(event, rounds) : standings.groups.length ? leaders(event, standings) : nothing}
        ${teams ? leadingTeams(event, teams) : nothing}
        <section class="card stack reference">
          <h2>About</h2>
          ${event.settings.description ? html`<p class="as-typed">${event.settings.description}</p>` : nothing} ${terms(event, view.game)}
          <p class="no-print"><a class="button slim" href="/events/new?copy=${event.event_id}">Copy this event</a></p>
        </section>
      </div>
      <div class="stack">
        <section class="card stack reference">
          <h2>Scan to ${joining ? "join" : "follow"}</h2>
          ${linkToShare("Link to the event", joinAddress(event, event.settings.code || page.query.get("code")))}
        </section>
        <section class="card stack no-print"><h2>Chat</h2>${chat.panel()}</section>
      </div>
    </div>`;
  }
}

// A series: its next dates, its season table, its events, and what its directors can do.

import { WebhookTrial } from "../desk/webhook.js";
import { Pager } from "../event/pager.js";
import { playerLink } from "../players/links.js";
import * as orders from "../series/orders.js";
import { howItIsScored, ratingsTable, seasonTable, teamsCard } from "../series/table.js";
import { dayAndTime, STOPPED, seriesAddress } from "../series/words.js";
import { call, callArchived, stream } from "../shell/api.js";
import { Dialog } from "../shell/dialog.js";
import { linkToShare } from "../shell/qr.js";
import { Action, counted, embedButton, facts, linkToCopy, saveFile, tag } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const DATES_AT_FIRST = 4;
const EVENTS_AT_FIRST = 8;
const RATINGS_SHOWN = 20;
const STATUSES = {
  registration: "open",
  running: "in play",
  skipped: "skipped",
  cancelled: "cancelled",
  unavailable: "can't be read just now",
};

function zoneNote({ zone }) {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return own === zone ? nothing : html`<p class="muted small">In your time zone, ${own.replaceAll("_", " ")}.</p>`;
}

function openingNote({ dates, ahead }) {
  if (!dates.some(({ status }) => status === "planned")) return nothing;
  const which = ahead === 1 ? "the next" : `among the next ${ahead}`;
  return html`<p class="muted small">A date opens for entries once it is ${which} to be played.</p>`;
}

export default async function ({ params, signal, show, title, fail }) {
  const asked = { series_id: params.id };
  const dialog = new Dialog(signal);
  const pager = new Pager({ signal, event: {}, update: fetchResults }, "players");
  const wanted = { dates: DATES_AT_FIRST, events: EVENTS_AT_FIRST };
  let series, table, ratings;
  let fetches = 0;

  async function fetchResults() {
    const number = ++fetches;
    const answers = await Promise.all([
      call("GetSeasonTable", { ...asked, ...pager.asked }, { signal }),
      series.has_ratings && callArchived("GetSeriesRatings", { ...asked, limit: RATINGS_SHOWN }, { signal }),
    ]);
    if (number !== fetches) return;
    [table, ratings] = answers;
    draw();
  }

  const act = new Action((work) => work(), draw);
  const button = (words, work, kind = "") =>
    html`<button class=${kind} @click=${() => act.run(work)}>${words}</button>`;
  const ask = (words, question, kind = "") => button(words, async () => dialog.ask(await question(series)), kind);
  const order = (name, request) => () => call(name, { ...asked, ...request });
  const trial = new WebhookTrial(async () => {
    const outcome = await call("TrySeriesWebhook", asked);
    take(await call("GetSeries", asked, { signal }));
    return outcome;
  }, draw);

  function files(what) {
    const save = (format) => async () => {
      const file = await call("ExportSeries", { ...asked, what, format }, { repeat: false });
      saveFile(file.file_name, file.media_type, [file.content]);
    };
    return html`<div class="row ways-out no-print">${button("CSV", save("csv"), "slim")} ${button("JSON", save("json"), "slim")}</div>`;
  }

  /** The first few of a list, and a way to the rest. */
  function shortened(name, rows, line) {
    const showAll = () => Object.assign(wanted, { [name]: Number.POSITIVE_INFINITY });
    return html`<ul class="series-rows">${rows.slice(0, wanted[name]).map(line)}</ul>
      ${rows.length > wanted[name] ? html`<p>${button(`More ${name}`, showAll, "slim")}</p>` : nothing}`;
  }

  function dateLine(each) {
    const { date, starts_ms, status, event_id } = each;
    const isOff = status === "skipped" || status === "cancelled";
    const change = () => {
      if (isOff) return button("Put back", order("SkipDate", { date, restore: true }), "slim");
      return event_id
        ? ask("Skip", () => orders.skip(series, each), "slim")
        : button("Skip", order("SkipDate", { date }), "slim");
    };
    const day = isOff ? html`<s>${dayAndTime(starts_ms)}</s>` : dayAndTime(starts_ms);
    return html`<li>
      <span class="grow">${event_id ? html`<a href="/events/${event_id}">${day}</a>` : day} ${tag(STATUSES[status])}</span>
      ${series.you_direct ? change() : nothing}
    </li>`;
  }

  const eventLine = (event) => html`<li>
    <span class="grow">
      <a href="/events/${event.event_id}"><bdi>${event.name || "An archived event"}</bdi></a> ${tag(event.final && event.status === "registration" ? "not started" : STATUSES[event.status])}
      <small class="muted">
        ${event.final && event.starts_ms ? html`${dayAndTime(event.starts_ms)} · ` : nothing}
        <bdi>${event.game_title}</bdi>${event.winners.map(({ name }, index) => html`${index ? ", " : " · Won by "}<bdi>${name}</bdi>`)}
      </small>
    </span>
    ${series.you_direct ? ask("Take out", () => orders.takeOut(series, event), "slim") : nothing}
  </li>`;

  function tableCard() {
    if (!table) return nothing;
    return html`<section class="card stack">
      <div class="row spread"><h2>Season table</h2>${table.events.length ? files("table") : nothing}</div>
      ${table.unavailable ? html`<p class="notice">This leaves out ${counted(table.unavailable, "archived event")} that can't be read just now.</p>` : nothing}
      ${table.events.length ? pager.around(table.paging, seasonTable(table)) : html`<p class="muted">It begins when the first event has finished.</p>`}
      <p class="muted small">${howItIsScored(series)}</p>
    </section>`;
  }

  const ratingsCard = () => html`<section class="card stack">
    <div class="row spread"><h2>Ratings</h2>${files("ratings")}</div>
    ${ratings.fault ? html`<p class="notice">${ratings.fault}</p>` : ratings.games.map(ratingsTable)}
    <p class="muted small">They come from this series' tables alone. A “?” marks fewer than ten games.</p>
  </section>`;

  const directorsCard = () => html`<section class="card stack no-print">
    <h2>Direct the series</h2>
    <div class="menu">
      <a class="button" href=${seriesAddress(series, "/settings")}>Settings</a>
      ${ask("Add an event", orders.addEvent)} ${ask("Hold a final", orders.final)}
      ${series.rule && series.status === "running" ? ask("Skip a later date", orders.skipLater) : nothing}
      ${ask("Directors", orders.directors)} ${ask("Webhook", orders.webhook)}
      <a class="button" href="/series/new?copy=${series.series_id}">Start a new season</a>
      ${series.status === "running" ? ask("Pause", orders.pause) : button("Resume", order("ResumeSeries"))}
      ${series.status === "ended" ? nothing : ask("End the series", orders.end, "danger")}
    </div>
    ${trial.markup(series)}
  </section>`;

  function calendarCard() {
    const feed = `/v1/series/${series.series_id}/calendar.ics`;
    return html`<section class="card stack no-print">
      <h2>In your calendar</h2>
      <p class="muted small">A calendar that subscribes to this address follows every change of date.</p>
      ${linkToCopy("Address of the calendar", feed)}
      <div class="row">
        <a class="button slim" href="webcal://${location.host}${feed}">Subscribe</a>
        ${button("Share the series", () => dialog.show("Scan to follow", linkToShare("Link to the series", seriesAddress(series))), "slim")}
        ${embedButton(seriesAddress(series), "slim")}
      </div>
    </section>`;
  }

  function draw() {
    const { name, status, note, rule_text, game_title, dates, settings } = series;
    const coming = new Set(dates.map(({ event_id }) => event_id));
    const listed = series.events.filter((each) => !coming.has(each.event_id) && each.status !== "cancelled").reverse();
    const [finals, events] = [true, false].map((wanted) => listed.filter(({ final }) => final === wanted));
    // One that waits for its start has no date, and is what comes next.
    events.sort((one, other) => Number(!other.starts_ms) - Number(!one.starts_ms));
    const card = (heading, body) => html`<section class="card stack"><h2>${heading}</h2>${body}</section>`;
    title(name);
    show(html`<div class="event series stack">
      <header>
        <p class="muted small">A <a href="/series">series</a> of <bdi>${game_title}</bdi></p>
        <h1><bdi>${name}</bdi> ${tag(STOPPED[status])}</h1>
        <p class="headline">${rule_text}. ${note}</p>
      </header>
      ${act.refusal}
      <div class="columns">
        <div class="stack">
          ${finals.length ? card("The final", html`<ul class="series-rows">${finals.map(eventLine)}</ul>`) : nothing}
          ${dates.length ? card("Next dates", [zoneNote(series), shortened("dates", dates, dateLine), openingNote(series)]) : nothing}
          ${tableCard()} ${table ? teamsCard(table, files("teams")) : nothing} ${ratings ? ratingsCard() : nothing}
          ${events.length ? card("Events", shortened("events", events, eventLine)) : nothing}
        </div>
        <div class="stack">
          ${series.you_direct ? directorsCard() : nothing} ${calendarCard()}
          ${card("About", [
            settings.description ? html`<p class="as-typed">${settings.description}</p>` : nothing,
            facts([
              settings.venue && ["Venue", html`<bdi>${settings.venue}</bdi>`],
              ["Directed by", html`<span class="row">${series.directors.map(playerLink)}</span>`],
            ]),
          ])}
        </div>
      </div>
    </div>`);
  }

  function take(latest) {
    const isStale = latest.results_stamp !== series?.results_stamp;
    series = latest;
    if (table) draw();
    if (isStale) fetchResults().catch(fail);
  }

  await stream("WatchSeries", asked, take, { signal });
}

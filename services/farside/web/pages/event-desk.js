// The director's desk.

import { claimsCard } from "../desk/claims.js";
import { Desk } from "../desk/desk.js";
import { entrantsCard } from "../desk/entrants.js";
import { leftOver } from "../desk/pairs.js";
import { disputesCard } from "../desk/reports.js";
import { Roster } from "../desk/roster.js";
import { askForTerms, Rounds, termsTitle } from "../desk/rounds.js";
import { WebhookTrial, webhookFields, webhookSaved } from "../desk/webhook.js";
import { isArena } from "../event/arena.js";
import { timerCard } from "../desk/timer.js";
import { finalistsCard } from "../event/finalists.js";
import { EventPage } from "../event/frame.js";
import { addressOf, isGoing, joinAddress } from "../event/words.js";
import { idsOf } from "../players/links.js";
import { unratedTables } from "../setup/rated.js";
import { call, poll } from "../shell/api.js";
import { amAdmin } from "../shell/me.js";
import { linkToShare } from "../shell/qr.js";
import { checkbox, counted, field } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const REPORTS_EVERY_MS = 10_000;

const directors = (event) => ({
  heading: "Directors",
  button: "Save",
  call: "SetDirectors",
  fields: html`${event.directors.map(({ player_id, name }) => checkbox(`keep.${player_id}`, html`<bdi>${name}</bdi>`, { checked: true }))}
  ${field("Add", html`<input name="added" autocapitalize="none" />`, "Usernames or player ids, with commas.")}`,
  request: async (values) => ({ player_ids: [...event.directors.map(({ player_id }) => player_id).filter((id) => `keep.${id}` in values), ...(await idsOf(values.added))] }),
});

const webhook = (event) => ({
  heading: "Webhook",
  button: "Save",
  call: "SetEventWebhook",
  fields: webhookFields(event),
  request: ({ url, service }) => ({ url, service }),
  said: ({ service, secret }) => secret && webhookSaved(service, secret),
});

const END = {
  heading: "End the event",
  about: "This can't be undone.",
  preview: "at once",
  button: "End it now",
  call: "EndEvent",
  danger: true,
};
const PAUSE = { heading: "Pause the event", about: "Every clock stops, with the time cap and the schedule.", button: "Pause", call: "PauseEvent" };

export default function (page) {
  function fetch(event, read) {
    if (!event.you_direct) return null;
    const entrants = read("ListEntrants", desk.players.asked);
    const round = event.round && read("GetRound", { round: Math.min(view.chosen("round"), event.round.round), ...desk.tables.asked });
    const latestEntry = round?.status === "draft" ? read("GetEventLog", { limit: 1 })?.entries[0] : null;
    return { entrants, round, latestEntry, lastResult: round && desk.results.lastBefore(round, read) };
  }
  const view = new EventPage(page, { tab: "/desk", fetch, body });
  const desk = new Desk(view, page);
  const [rounds, roster] = [new Rounds(desk), new Roster(desk, page.params.id)];
  // An admin at the desk is the one who can act on a report, and looks at no other page.
  const trial = new WebhookTrial(() => desk.send("TryEventWebhook", {}), view.draw);
  let reports = 0;
  async function countReports() {
    const before = reports;
    reports = (await call("ListReports", { limit: 1 }, { signal: page.signal }).catch(() => ({ total: before }))).total;
    if (reports !== before) view.draw();
  }
  amAdmin().then((admin) => admin && poll(countReports, REPORTS_EVERY_MS, page.signal), () => {});
  const order = (words, question, kind = "") => html`<button class=${kind} @click=${() => desk.order(question)}>${words}</button>`;

  const addToSeries = (event) => page.imported(import("../series/orders.js")).then(({ joinSeries }) => joinSeries(event)).then((question) => desk.dialog.ask(question), page.fail);

  const controls = (event) => html`<section class="card stack">
    <h2>The event</h2>
    <div class="menu">
      ${event.status === "running" && !event.paused ? order("Pause everything", PAUSE) : nothing}
      <a class="button" target="_blank" href=${joinAddress(event).replace(/\?|$/, "/plain$&")}>Projector view</a>
      <a class="button" href="/series/${event.series_id || `new?event=${event.event_id}`}">${event.series_id ? "Its series" : "Repeat it as a series"}</a>
      ${event.series_id ? nothing : html`<button @click=${() => addToSeries(event)}>Add to a series</button>`}
      <button @click=${() => desk.dialog.show("Scan to join", linkToShare("Link to the event", joinAddress(event)))}>QR code to join</button>
      ${isGoing(event)
        ? html`<a class="button" href=${addressOf(event, "/settings")}>Settings</a>
            <button @click=${() => askForTerms(desk)}>${termsTitle(event)}</button>`
        : nothing}
      ${order("Directors", directors(event))} ${order("Webhook", webhook(event))} ${isGoing(event) ? order("End the event", END, "danger") : nothing}
    </div>
    ${trial.markup(event)}
    ${event.settings.code ? html`<p>The entry code is <code>${event.settings.code}</code></p>` : nothing}
  </section>`;

  function nextStep(event) {
    if (event.paused) return html`<div class="row notice">Every clock is stopped. ${desk.button("Resume the event", "ResumeEvent", {}, "primary")}</div>`;
    if (event.status !== "registration") return nothing;
    const smallTables = unratedTables(view.game, event.settings);
    return html`<section class="card row spread">
      <p class="grow start">${event.finalists ? "The finalists are entered for you. Withdraw any who can't come, and the next in the table takes the place." : "Add the players, or let them scan the QR code."} ${event.unpaired > event.left_over.length ? "Those who take any partner are paired at the start." : ""} ${isArena(event.settings.stages[0]) ? "They can also join after the start." : "Starting closes entries and pairs the first round."}</p>
      ${leftOver(event)} ${smallTables ? html`<p class="notice">${smallTables}</p>` : nothing}
      ${desk.button("Start the event", "StartEvent", {}, "primary")}
    </section>`;
  }

  function body(event, data) {
    if (!data) return html`<p class="refusal" role="alert">Only this event's directors can use its desk.</p>`;
    const rosterCard = html`<section class="card stack"><h2>Roster</h2>${roster.markup}</section>`;
    const early = event.status === "registration";
    const [slips, slipsFirst] = [desk.slips.markup(event), desk.slips.comeFirst(event)];
    return html`${reports ? html`<p class="notice reports" role="status"><a href="/admin">${counted(reports, "report")} to look at</a></p>` : nothing}
      ${disputesCard(desk)} ${claimsCard(desk)} ${slipsFirst ? slips : nothing}
      <div class="stack desk">
        ${nextStep(event)} ${finalistsCard(event)} ${timerCard(desk)} ${data.round ? rounds.markup(data) : nothing}
        <div class="columns">
          <div class="stack">${early ? rosterCard : nothing} ${entrantsCard(desk, data.entrants)}</div>
          <div class="stack">${controls(event)} ${!early && isGoing(event) ? rosterCard : nothing}</div>
        </div>
      </div>
      ${slipsFirst ? nothing : slips}`;
  }
}

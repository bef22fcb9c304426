// The reader's own part in an event: entering it, where they stand, and what to do now.

import { otherDevice } from "../account/forms.js";
import { PushSwitch } from "../app/switch.js";
import { nameField, signedIn } from "../shell/me.js";
import { Action, checkbox, counted, field, ordinal, valuesOf, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { isArena, isOnStreak, pauseButton, runOf } from "./arena.js";
import { PlaceClaim } from "./claim.js";
import { chosenPartner, Partners } from "./partners.js";
import { Reporter } from "./report.js";
import { entryTeamField, ownTeam } from "./teams.js";
import { hasTimer } from "./timer.js";
import { addressOf, due, isGoing, isKnockout, isYou, pointsInWords } from "./words.js";

const DEADLINES = { check_in: "Check-in closes", take_seat: "Be there by", play: "Time is called at" };

const takesEntries = ({ status, kind, settings, open_arena }) => settings.registration !== "closed" && (status === "registration" || open_arena || (status === "running" && kind === "league"));

const hasLeft = ({ entrant }) => ["withdrawn", "absent"].includes(entrant.status);

/** Whether the reader has an entry form with a list of partners. */
export const listsPartners = (event) => event.settings.pairs && takesEntries(event) && (!event.you || (hasLeft(event.you) && !event.you.entrant.pair.length));

const timeOfDay = (unixMs) =>
  Date.now() - unixMs < 12 * 3_600_000 ? new Date(unixMs).toLocaleTimeString([], { timeStyle: "short" }) : when(unixMs);

const news = ({ your_news }) =>
  your_news.length
    ? html`<section class="notice desk-news" role="status">
        <strong>From the desk</strong>
        ${[...your_news].reverse().map(({ text, reason, at_ms }) => html`<p><small class="muted">${timeOfDay(at_ms)}</small> ${text} ${reason ? html`<q>${reason}</q>` : nothing}</p>`)}
      </section>`
    : nothing;

export class Place {
  #view;
  #dialog;
  #code;
  #enter;
  #act;
  #claim;
  #partners;
  #pushes;
  #reporter;

  /** `view` is the EventPage, and `code` the one that came in the link. */
  constructor(view, dialog, code, signal) {
    [this.#view, this.#dialog, this.#code] = [view, dialog, code];
    this.#enter = new Action(async (event) => {
      const { name, code, team, partner } = valuesOf(event);
      const namesake = view.event.namesakes.length > 0;
      await signedIn(name);
      // If the desk has listed someone of this name, the page asks first whether that is them.
      await view.refresh();
      if (namesake || !view.event.namesakes.length) await view.ask("EnterEvent", { code, namesake, team, partner: chosenPartner(partner) }).then(view.refresh);
    }, view.draw);
    this.#pushes = new PushSwitch(view.draw, signal);
    this.#partners = new Partners(view, dialog);
    this.#claim = new PlaceClaim(view);
    this.#reporter = new Reporter(view, dialog);
    this.#act = new Action((name, body) => view.ask(name, body).then(view.refresh), view.draw);
  }

  #entryForm(event) {
    const { registration, cap, code } = event.settings;
    if (!takesEntries(event)) {
      if (!isGoing(event) || event.you || event.you_direct || event.namesakes.length) return nothing;
      return html`<p class="notice">To play in this event, ask a director to add you.</p>${event.your_news.length ? nothing : this.#claim.finder}`;
    }
    const words = event.status === "running" && !event.open_arena ? "Enter for next season" : cap && event.entrants >= cap ? "Join the waiting list" : event.open_arena ? "Join the arena" : "Enter the event";
    return html`<form class="card stack place" @submit=${this.#enter.run}>
      <h2>${event.namesakes.length ? "Someone else of that name?" : "Take part"}</h2>
      ${nameField()} ${event.you && !event.you.may_choose_team ? nothing : entryTeamField(this.#view, event.you?.entrant.team)}
      ${event.you ? nothing : this.#partners.markup(event)} ${this.#partners.entryField(event)}
      ${registration === "code" ? field("Entry code", html`<input name="code" required maxlength="40" autocapitalize="none" value=${this.#code ?? code} />`) : nothing}
      ${this.#enter.refusal}
      <button class=${event.namesakes.length ? "" : "primary"} ?disabled=${this.#enter.busy}>${words}</button>
    </form>`;
  }

  #leave(event) {
    const midSeason = event.kind === "league" && event.status === "running";
    const atTable = ["play", "take_seat"].includes(event.you.action);
    const byDirector = event.settings.registration === "closed" || (event.status === "running" && !midSeason && !event.open_arena);
    const wayBack = event.stages.length && !midSeason && isKnockout(event.stages.at(-1)) ? ", and only until the next round starts" : "";
    this.#dialog.ask({
      heading: "Leave the event",
      about: [
        event.you.entrant.pair.length && (event.you.may_choose_partner ? "Your partner stays, and can find another." : "Your partner goes out with you."),
        event.stages.length && "Your results stand.",
        atTable && !event.you.table.reports.length && `If you leave now, you lose at your table.${event.settings.self_report ? " If you have played, report the result first." : ""}`,
        event.you.may_pause && "To take a break, pause instead.",
        byDirector ? `Only a director can let you back in${wayBack}.` : "You can enter again while entries are open.",
      ].filter(Boolean).join(" "),
      fields: midSeason ? checkbox("after_season", "Play this season out first", { checked: true }) : nothing,
      button: "Leave",
      danger: true,
      send: async (values) => void (await this.#view.ask("LeaveEvent", { after_season: "after_season" in values }).then(this.#view.refresh)),
    });
  }

  async #refuse({ event_id, you }) {
    const { askToRefuse } = await import("../account/entries.js");
    askToRefuse(this.#dialog, { event_id, director: you.entered_by }, this.#view.refresh);
  }

  #move({ event_id }) {
    const { heading, button, fields, send } = otherDevice;
    this.#dialog.ask({ heading, button, fields: fields(), send: () => send({ event: event_id }) });
  }

  #nextStep({ action, match_id, may_pause, entrant }) {
    const button = (name, words) => html`<button class="primary" ?disabled=${this.#act.busy} @click=${() => this.#act.run(name)}>${words}</button>`;
    if (action === "check_in") return button("CheckIn", "Check in");
    if (action === "take_seat") return button("TakeSeat", "Take my seat");
    if (match_id) return html`<a class="button primary" href="/matches/${match_id}">Go to my table</a>`;
    return action === "wait" && entrant.status !== "unpaired" && !(may_pause && entrant.paused) ? html`<p class="muted small"><span class="pulse"></span>Keep this page open. It takes you to your table.</p>` : nothing;
  }

  /** For someone who has left, and can't simply enter again. */
  #wayBack(event) {
    const { entrant, may_ask_back } = event.you;
    const asked = event.claims.find((each) => [entrant, ...entrant.pair].some(({ player }) => player.player_id === each.player.player_id));
    if (asked) return html`<p class="notice claim" role="status">${asked.refused ? "The desk didn't let you back in. Speak to a director." : "You have asked to come back. Keep this page open."}</p>`;
    if (!may_ask_back) return nothing;
    return html`<button class="primary" ?disabled=${this.#act.busy} @click=${() => this.#act.run("ClaimPlace", { entrant: entrant.entrant })}>Ask to come back</button>`;
  }

  #standing(event) {
    const { entrant, stage, group, rank, points, waiting_position, holiday_days_left } = event.you;
    if (waiting_position) return html`<p>You are ${ordinal(waiting_position)} in line.</p>`;
    if (!rank) return nothing;
    const { name, groups, finished_ms } = event.stages[stage - 1];
    const joint = event.you.standing.shares_rank ? "joint " : "";
    const scored = isKnockout(event.stages[stage - 1]) ? "" : `, with ${pointsInWords(points)}`;
    const where = groups.length > 1 ? ` in ${groups[group - 1]}` : event.stages.length > 1 ? ` in the ${name}` : "";
    return html`<p>
      You ${finished_ms ? "came" : "are"} <strong>${joint}${ordinal(rank)}</strong>${where}${scored}.
      <a href=${addressOf(event, `/entrants/${entrant.entrant}`)}>See why</a>
      ${isArena(event.stages[stage - 1]) ? html`${runOf(event.you.standing)}${isOnStreak(event.you.standing) && event.you.may_pause ? "You are on a streak, so your next table scores double." : nothing}` : nothing}
      ${event.settings.league?.holiday_days ? html`<br />You have ${counted(Number(holiday_days_left.toFixed(1)), "holiday day")} left.` : nothing}
    </p>`;
  }

  markup(event) {
    const { you } = event;
    if (!you) return html`${news(event)} ${this.#claim.markup(event)} ${this.#entryForm(event)}`;
    const left = hasLeft(you);
    return html`<section class="card stack place ${you.action in DEADLINES ? "called" : ""}">
        <p class="muted small">You are <bdi>${you.entrant.player.name}</bdi></p>
        <h2 role="status">${you.advice}</h2>
        ${you.deadline_ms && !(you.action === "play" && hasTimer(event.round)) ? html`<p>${DEADLINES[you.action]} ${due(you.deadline_ms)}</p>` : nothing}
        ${you.entered_by && isGoing(event) && !left ? html`<p class="entered"><bdi>${you.entered_by.name}</bdi> entered you${event.settings.rated ? " in this rated event" : ""}. <button class="slim" @click=${() => this.#refuse(event)}>Refuse for good</button></p>` : nothing}
        ${this.#nextStep(you)} ${pauseButton(you, this.#act)} ${this.#wayBack(event)} ${this.#act.refusal} ${news(event)}
        ${event.settings.self_report ? [this.#reporter.table(event), this.#standing(event)] : [this.#standing(event), this.#reporter.table(event)]}
        ${this.#partners.markup(event)}
        ${left ? nothing : ownTeam(this.#view, this.#dialog)}
        <div class="row">
          <button class="slim" @click=${() => this.#move(event)}>Move to another device</button>
          ${isGoing(event) && !left ? html`<button class="slim danger" @click=${() => this.#leave(event)}>Leave the event</button>` : nothing}
        </div>
      </section>
      ${this.#reporter.earlierTable(event)}
      ${left ? (you.may_ask_back || event.claims.some((each) => isYou(event, each.entrant)) ? nothing : this.#entryForm(event)) : isGoing(event) ? this.#pushes.offer("Hear when your table is ready?") : nothing}`;
  }
}

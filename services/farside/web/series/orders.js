// What a series' directors are asked, each as a question for a Dialog.

import { webhookFields, webhookSaved } from "../desk/webhook.js";
import { idsOf } from "../players/links.js";
import { call, Refusal } from "../shell/api.js";
import { go } from "../shell/router.js";
import { checkbox, field, select } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";

const LISTED_MAX = 100;
const KEEPS_ITS_WEBHOOK =
  "The series' channel gets the season table after it. Its pairings and results go only to its own webhook.";

/** It gives nothing, so that the dialog closes. */
async function order(name, { series_id }, request) {
  await call(name, { series_id, ...request });
}

function stop(series, name, words, about) {
  const upcoming = series.dates.some(({ status }) => status === "registration");
  const help = "Otherwise they are cancelled, and their entries are lost.";
  return {
    heading: `${words} the series`,
    about,
    fields: upcoming ? checkbox("keep", "Let the events that are open for entries take place", { help }) : nothing,
    button: words,
    danger: true,
    send: (values) => order(name, series, { keep_events: "keep" in values }),
  };
}

export const pause = (series) => stop(series, "PauseSeries", "Pause", "No event is made until you resume it.");
export const end = (series) =>
  stop(series, "EndSeries", "End", "No more events are made. The table stays, and you can still hold a final.");

export const skip = (series, { date }) => ({
  heading: "Skip this date",
  about: "Its event is cancelled. If you put the date back, players have to enter again.",
  button: "Skip it",
  danger: true,
  send: () => order("SkipDate", series, { date }),
});

export const skipLater = (series) => ({
  heading: "Skip a later date",
  fields: [field("Day", html`<input name="date" type="date" required />`), checkbox("restore", "Put it back instead")],
  button: "Save",
  send: (values) => order("SkipDate", series, { date: values.date, restore: "restore" in values }),
});

export const takeOut = (series, { event_id, name }) => ({
  heading: `Take out ${name}`,
  about: "It no longer counts in the table. The event itself stays as it is, and you can add it again.",
  button: "Take it out",
  danger: true,
  send: () => order("RemoveFromSeries", series, { event_id }),
});

export async function addEvent(series) {
  const { events } = await call("ListEvents", { mine: true, limit: LISTED_MAX }, { repeat: false });
  const free = events.filter((each) => each.you_direct && !each.series_id && each.status !== "cancelled");
  const choices = free.map(({ event_id, settings, created_ms }) => [
    event_id,
    `${settings.name} (${new Date(created_ms).toLocaleDateString()})`,
  ]);
  // The list may lack an event that is old, or that an admin doesn't direct.
  const link = html`<details>
    <summary>Add one by its link</summary>
    ${field("The link to the event", html`<input name="link" autocapitalize="none" />`)}
  </details>`;
  const none = html`<p class="notice">You have no event that isn't in a series already. <a href="/events/new">Create one</a>, and it is listed here.</p>`;
  return {
    heading: "Add an event",
    about: `Any event that you direct can count in the table, whatever its game, and whether it is over or not. ${KEEPS_ITS_WEBHOOK}`,
    fields: [choices.length ? field("Event", select("chosen", choices)) : none, link],
    button: "Add it",
    send({ chosen, link }) {
      const event_id = link.match(/\be[0-9a-f]{16}\b/)?.[0] ?? (link.trim() || chosen);
      if (!event_id) throw new Refusal("bad_request", "There is no event to add. Create one, or give its link.");
      return order("AddToSeries", series, { event_id });
    },
  };
}

/** From an event's desk. */
export async function joinSeries({ event_id }) {
  const { series } = await call("ListSeries", { mine: true, limit: LISTED_MAX });
  const isFirst = !series.length;
  return {
    heading: "Add to a series",
    about: isFirst
      ? "You direct no series yet. Make one with this event's settings, and then add the event to it."
      : `Its places then count in that series' season table. ${KEEPS_ITS_WEBHOOK}`,
    fields: isFirst
      ? nothing
      : field(
          "Series",
          select(
            "series_id",
            series.map(({ series_id, name }) => [series_id, name]),
          ),
        ),
    button: isFirst ? "Make a series" : "Add it",
    send: (chosen) => (isFirst ? void go(`/series/new?event=${event_id}`) : order("AddToSeries", chosen, { event_id })),
  };
}

export const final = (series) => ({
  heading: "Hold a final",
  about:
    "A knockout for the top of the table. Its players and seeds follow the table until it starts, and whoever withdraws makes room for the next. You can change its format at its desk.",
  fields: [
    field("Players", html`<input name="players" type="number" min="2" max="256" value="8" required />`),
    field(
      "Start",
      html`<input name="starts" type="datetime-local" />`,
      "In your time zone. Leave it empty to start when you say.",
    ),
  ],
  button: "Create the final",
  async send({ players, starts }) {
    const request = {
      series_id: series.series_id,
      players: Number(players),
      starts_ms: starts ? new Date(starts).getTime() : 0,
    };
    go(`/events/${(await call("CreateFinal", request)).event_id}/desk`);
  },
});

export const directors = (series) => ({
  heading: "Directors",
  about: "They direct the series' upcoming events too.",
  fields: [
    series.directors.map(({ player_id, name }) =>
      checkbox(`keep.${player_id}`, html`<bdi>${name}</bdi>`, { checked: true }),
    ),
    field("Add", html`<input name="added" autocapitalize="none" />`, "Usernames or player ids, with commas."),
  ],
  button: "Save",
  async send(values) {
    const kept = series.directors.map(({ player_id }) => player_id).filter((id) => `keep.${id}` in values);
    const chosen = [...kept, ...(await idsOf(values.added))];
    if (!chosen.length) return html`<p>A series needs at least one director, so nothing was changed.</p>`;
    return order("UpdateSeries", series, { directors: chosen, seen: series.stamp });
  },
});

export const webhook = (series) => ({
  heading: "Webhook",
  about:
    "Each event that the series makes is given it. Discord and Slack also get the season table, and changes to the dates.",
  fields: webhookFields(series),
  button: "Save",
  async send({ url, service }) {
    const saved = await call("UpdateSeries", {
      series_id: series.series_id,
      webhook_url: url,
      webhook_service: service,
    });
    return saved.webhook_secret && webhookSaved(saved.webhook_service, saved.webhook_secret);
  },
});

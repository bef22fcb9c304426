// The director's orders about players.

import { isArena } from "../event/arena.js";
import { entrantsTable } from "../event/entrants.js";
import { teamField } from "../event/teams.js";
import { isGoing, nameOf } from "../event/words.js";
import { idsOf, isHostedBot } from "../players/links.js";
import { bestBot, botChoices } from "../setup/ways.js";
import { Refusal } from "../shell/api.js";
import { amAdmin } from "../shell/me.js";
import { absolute } from "../shell/qr.js";
import { checkbox, field, linkToCopy, refusal, select } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { reasonField } from "./desk.js";
import { givePartner } from "./pairs.js";
import { setTeam } from "./teams.js";
import { enterPastPlayers } from "./past.js";

const WORTHS = [["half", "Half a win"], ["zero", "Nothing"], ["none", "Take a bye back"]];

const personFields = () => html`
  ${field("Name", html`<input name="name" maxlength="80" autocomplete="off" />`, "For a newcomer, who gets a personal link.")}
  ${field("Or a username or player id", html`<input name="player" autocapitalize="none" autocomplete="off" />`, "For someone who has played here before.")}
`;

async function person({ name, player }) {
  if (Boolean(name.trim()) === Boolean(player.trim())) throw new Refusal("bad_request", "Give either a newcomer's name or a username.");
  return name.trim() ? { name } : { player_id: (await idsOf(player))[0] };
}

const addPlayer = (desk) =>
  desk.order({
    heading: "Add a player",
    button: "Add",
    about: desk.event.status === "running" && !desk.event.open_arena && "A late entry plays from the next round that can take them.",
    call: "AddEntrant",
    preview: "on sending",
    fields: [personFields(), field("Rating", html`<input name="rating" type="number" step="any" placeholder="Optional, for seeding" />`), teamField(desk.view)],
    request: async (values) => ({ ...(await person(values)), team: values.team, rating: values.rating ? Number(values.rating) : null }),
  });

const addBots = (desk, game) =>
  desk.order({
    heading: "Add bots",
    button: "Add",
    call: "AddEntrant",
    fields: html`<div class="pair">
      ${field("Kind", select("bot", botChoices(game), bestBot(game)))}
      ${field("How many", html`<input name="count" type="number" min="1" value="1" required />`)}
    </div>${teamField(desk.view)}`,
    request: ({ bot, count, team }) => ({ player_id: `bot:${bot}`, count: Number(count), team }),
  });

/** Renaming and muting belong to other services, which take no request id. */
function moderate(desk, name, { fields = "", request, ...question }) {
  const send = async (values) => void (await desk.view.ask(name, { ...request, ...values }).then(desk.view.refresh));
  desk.dialog.ask({ ...question, fields: [fields, reasonField()], send });
}

/** A table that they lost by leaving can be reopened in the same step. */
async function letIn(desk, each) {
  const { table } = (await desk.view.ask("ExplainEntrant", { entrant: each.entrant })).place;
  const left = table?.seats.filter(({ outcome }) => ["withdrawn", "disqualified"].includes(outcome)) ?? [];
  const reopens = !desk.event.open_arena && left.length === 1 && left[0].entrant.entrant === each.entrant;
  desk.order({
    heading: `Let ${nameOf(each)} in`,
    button: "Let in",
    call: "AddEntrant",
    preview: "at once",
    fields: reopens ? checkbox("replay", `Then play table ${table.table} again`) : nothing,
    request: () => ({ player_id: (each.pair.find(({ left }) => left) ?? each).player.player_id }),
    said: async (_, values) => {
      if ("replay" in values) await desk.send("ReplayTable", { round: table.round, table: table.table, seen: table.stamp, reason: values.reason });
    },
  });
}

async function mendDouble(desk, player) {
  if (await amAdmin()) return (await import("../players/merge.js")).askToMerge(desk.dialog, player, desk.view.refresh);
  desk.dialog.show(
    "One person, two records",
    html`<p>An admin of this server can merge them, which also puts season tables and ratings right. Send them the addresses of both profiles, and say which is to stay. This one is:</p>
      ${linkToCopy("Link to the profile", absolute(`/players/${player.player_id}`))}
      <p>On the profile that is to go, the admin chooses <strong>Manage</strong> and <strong>Merge into another record</strong>.</p>
      <p>A player with an account needs no admin if they have this guest's unused slip. They open it while signed in, and choose <strong>Take this place with my account</strong>.</p>`,
  );
}

/** With `isMember`, `each` is one player of a pair, and only what concerns them alone is offered. */
function menu(desk, each, isMember = false) {
  const { entrant, player, status, pair = [] } = each;
  const [name, { player_id }] = [nameOf(each), player];
  const going = isGoing(desk.event);
  const isIn = going && status !== "withdrawn" && status !== "absent";
  const inArena = going && isArena(desk.event.stages.at(-1)) && !desk.event.stages.at(-1).finished_ms;
  const isPerson = !isHostedBot(player);
  const order = (words, heading, call, { request, ...more } = {}) =>
    [words, () => desk.order({ heading, button: words, call, seen: each.stamp, request: async (values) => ({ entrant, ...(await request?.(values)) }), ...more })];
  const [ofPlace, ofPerson] = [!isMember, !pair.length];
  desk.dialog.menu(name, [
    ...pair.map((member) => [`Only ${nameOf(member)}`, () => menu(desk, { ...member, status }, true)]),
    isIn && status === "unpaired" && ["Give them a partner", () => givePartner(desk, each)],
    isIn && pair.length > 0 && (!desk.event.stages.length || status !== "entered") && order("Part them", `Part ${name}`, "SetPartner"),
    ofPlace && (going || each.disqualified) && isPerson && !["entered", "next_season", "unpaired"].includes(status) && ["Let in", () => letIn(desk, each)],
    ofPlace && isIn && inArena && (each.paused ? order("Resume", `Give ${name} tables again`, "ResumeEvent") : order("Pause", `Pause ${name}`, "PauseEvent", { about: "They get no new table. A match in play goes on." })),
    ofPlace && isIn && status !== "unpaired" && !inArena && order("Give a bye", `A bye for ${name}`, "GrantBye", {
      about: "They sit out a Swiss or rotation round that isn't released yet.",
      fields: html`<div class="pair">${field("Round", html`<input name="round" type="number" min="1" placeholder="The next" />`)} ${field("Worth", select("worth", WORTHS))}</div>`,
      preview: "on sending",
      request: ({ round, worth }) => ({ round: Number(round), worth }),
    }),
    ofPerson && (isIn || (going && isMember)) && order("Substitute", `A substitute for ${name}`, "SubstituteEntrant", {
      about: "Someone else takes this place and its results, from the next match on.",
      fields: personFields(),
      preview: "on sending",
      request: person,
    }),
    ofPerson && going && isPerson && status !== "withdrawn" && order("Make a new link", `A new link for ${name}`, "ReissueLink", {
      about: "For a lost or dead phone. Their old links and devices stop working.",
    }),
    ofPlace && desk.event.settings.teams && ["Set their team", () => setTeam(desk, each)],
    ofPerson && isPerson && ["Rename", () => moderate(desk, "RenamePlayer", {
      heading: `Rename ${name}`,
      button: "Rename",
      fields: field("Name", html`<input name="name" required maxlength="80" value=${player.name} />`),
      request: { player_id },
    })],
    ofPerson && isPerson && ["Same person as another", () => mendDouble(desk, player)],
    ofPerson && isPerson && ["Mute or unmute", () => moderate(desk, "ModerateChat", {
      heading: `${name}'s chat`,
      about: "It covers the event's chat and its tables.",
      button: "Save",
      fields: field("They are", select("order", [["mute", "Muted"], ["unmute", "Free to chat"]])),
      request: { player_id },
    })],
    ofPlace && isIn && order("Withdraw", `Withdraw ${name}`, "WithdrawEntrant", { preview: "at once", danger: true }),
    ofPlace && !each.disqualified && desk.event.stages.length > 0 && order("Disqualify", `Disqualify ${name}`, "WithdrawEntrant", {
      about: "They lose their place in the standings, and any title. Their opponents keep their results.",
      request: () => ({ disqualify: true }),
      preview: "at once",
      danger: true,
    }),
  ]);
}

export function entrantsCard(desk, entrants) {
  const { event, view } = desk;
  const checking = event.status === "registration" && event.settings.check_in;
  const controls = (each) => html`
    ${checking && !each.checked_in && each.status !== "withdrawn" ? desk.button("Check in", "MarkPresent", { entrant: each.entrant, seen: each.stamp }, "slim") : nothing}
    <button class="slim" aria-label="Manage ${nameOf(each)}" @click=${() => menu(desk, each)}>Manage</button>
  `;
  return html`<section class="card stack">
    <div class="row spread">
      <h2>Players</h2>
      ${isGoing(event)
        ? html`<div class="row">
            <button @click=${() => addPlayer(desk)}>Add a player</button>
            <button @click=${() => enterPastPlayers(desk).catch(({ message }) => desk.dialog.show("Enter past players", refusal(message)))}>Past players</button>
            ${view.game.bots.length && !event.settings.in_person ? html`<button @click=${() => addBots(desk, view.game)}>Add bots</button>` : nothing}
          </div>`
        : nothing}
    </div>
    ${entrantsTable(event, desk.players, entrants, controls)}
  </section>`;
}

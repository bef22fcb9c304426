// A roster, from a dropped file or a pasted list: read, shown, put right, and only then entered.

import { post, Refusal, requestId } from "../shell/api.js";
import { keep, kept } from "../shell/storage.js";
import { isolated } from "../shell/text.js";
import { Action, counted, field, refusal } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { answered, isUndecided, takeSureMatches, whoIs } from "./past.js";

const FILE_BYTES_MAX = 2 * 1024 * 1024;
const NAMED_MAX = 3;

function inBase64(file) {
  if (file.size > FILE_BYTES_MAX) throw new Refusal("too_large", `${file.name} is too large for a roster: the most is 2 MB.`);
  if (!file.size) throw new Refusal("bad_request", `${file.name} is empty.`);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.onerror = () => reject(new Refusal("bad_request", `${file.name} can't be read.`));
    reader.readAsDataURL(file);
  });
}

/** The rows to show first. They are chosen once, so that none moves as it is put right. */
function markProblems({ players, matches, warnings, faults }) {
  const rows = new Set(matches.filter(({ sure }) => !sure).map(({ row }) => row));
  for (const said of [...warnings, ...faults]) rows.add(Number(said.match(/^Row (\d+):/)?.[1]));
  for (const player of players) player.isProblem = rows.has(player.row);
}

function askWho(undecided) {
  const names = undecided.slice(0, NAMED_MAX).map(({ name }) => isolated(name));
  if (undecided.length > NAMED_MAX) names.push(`${undecided.length - NAMED_MAX} more`);
  return html`<strong>Say who ${new Intl.ListFormat("en").format(names)} ${undecided.length > 1 ? "are" : "is"}.</strong>`;
}

export class Roster {
  #text;
  #source;
  #preview;
  #request;
  #hasTeams;
  #keep;
  #redraw;
  #read;
  #import;

  constructor(desk, eventId) {
    const send = (name, body) => post(name, { event_id: desk.event.event_id, ...body });
    this.#hasTeams = () => Boolean(desk.event.settings.teams);
    // The tab keeps the list until it is entered. A file may be too large for that, so only its preview is kept.
    const name = `roster.${eventId}`;
    [this.#text, this.#source, this.#preview, this.#request] = kept(name, "sessionStorage") ?? ["", null, null, ""];
    this.#keep = () => keep(name, [this.#text, this.#source?.text ? this.#source : null, this.#preview, this.#request], "sessionStorage");
    this.#redraw = () => {
      this.#keep();
      desk.view.draw();
    };
    this.#read = new Action(async ({ file, text, columns }) => {
      this.#preview = null;
      if (!columns) this.#source = null;
      this.#source ??= file ? { file_base64: await inBase64(file) } : { text };
      this.#preview = await send("PreviewRoster", { ...this.#source, ...columns });
      takeSureMatches(this.#preview);
      markProblems(this.#preview);
      this.#request = requestId();
    }, this.#redraw);
    this.#import = new Action(async () => {
      const players = this.#preview.players.filter(({ isLeftOut }) => !isLeftOut).map(({ byId, isNew, isLeftOut, isProblem, ...player }) => player);
      desk.slips.add((await send("ImportRoster", { players, request_id: this.#request })).links);
      [this.#text, this.#source, this.#preview] = ["", null, null];
      await desk.view.refresh();
    }, this.#redraw);
  }

  #submitted(read) {
    return (event) => {
      event.preventDefault();
      this.#read.run(read(event.target.elements));
    };
  }

  #intake() {
    const take = (file) => file && this.#read.run({ file });
    const drop = (event) => {
      event.preventDefault();
      const [file, text] = [event.dataTransfer.files[0], event.dataTransfer.getData("text")];
      if (file || text) this.#read.run({ file, text });
    };
    const choose = ({ target }) => {
      take(target.files[0]);
      target.value = "";
    };
    return html`<label class="drop" @dragover=${(event) => event.preventDefault()} @drop=${drop}>
        <strong>Drop a roster here, or choose a file</strong>
        <small class="muted">CSV, Excel or OpenDocument, with or without headings and ratings</small>
        <input class="unseen" type="file" @change=${choose} />
      </label>
      <form class="stack" @submit=${this.#submitted(({ text }) => ({ text: text.value }))}>
        ${field("Or paste a list of names", html`<textarea name="text" rows="3" required .value=${this.#text} @input=${({ target }) => this.#keep((this.#text = target.value))}></textarea>`)}
        <p><button ?disabled=${this.#read.busy}>Preview the list</button></p>
      </form>`;
  }

  #columns() {
    const columns = ({ names, rating, team, sheet, encoding }) => ({
      columns: { name_columns: names.value.split(",").map((each) => each.trim()).filter(Boolean), rating_column: rating.value.trim(), team_column: team?.value.trim(), sheet: sheet.value.trim(), encoding: encoding.value.trim() },
    });
    return html`<details>
      <summary>Wrong columns or letters?</summary>
      <form class="stack" @submit=${this.#submitted(columns)}>
        ${field("Name columns", html`<input name="names" />`, "A heading, a letter or a number. Several, with commas, are joined.")}
        ${field("Rating column", html`<input name="rating" />`, "“none” reads no ratings.")} ${field("Sheet", html`<input name="sheet" />`)}
        ${this.#hasTeams() ? field("Team column", html`<input name="team" />`, "“none” reads no teams.") : nothing}
        ${field("Encoding", html`<input name="encoding" autocapitalize="none" />`, "Of a text file, such as cp1252 or cp1251.")}
        <p><button>Read it again</button></p>
      </form>
    </details>`;
  }

  #shown({ players, warnings, faults, layout, matches = [] }) {
    const offered = new Map(matches.map((match) => [match.row, match]));
    const returning = players.filter(({ player_id }) => player_id).length;
    const undecided = players.filter((player) => isUndecided(player, offered.get(player.row)));
    const entering = players.filter(({ isLeftOut }) => !isLeftOut).length;
    const hasPast = matches.length > 0 || players.some(({ byId }) => byId);
    const edit = (change) => (event) => {
      const row = `Row ${change(event.target)}:`;
      // The import checks every row again.
      this.#preview.faults = faults.filter((fault) => !fault.startsWith(row));
      this.#request = requestId();
      this.#redraw();
    };
    const row = (player) => html`<li class=${player.isLeftOut ? "left-out" : ""}>
      <span class="number muted">${player.row}${player.pair ? html`<br /><small>pair&nbsp;${player.pair}</small>` : nothing}</span>
      <input class="listed" aria-label="Name in row ${player.row}" required ?readonly=${player.player_id} .value=${player.name} @change=${edit(({ value }) => Object.assign(player, { name: value }).row)} />
      ${this.#hasTeams() ? html`<input class="team" aria-label="Team in row ${player.row}" placeholder="No team" .value=${player.team ?? ""} @change=${edit(({ value }) => Object.assign(player, { team: value }).row)} />` : nothing}
      <input aria-label="Rating in row ${player.row}" type="number" step="any" placeholder="Rating" .value=${String(player.rating ?? "")}
        @change=${edit(({ value }) => Object.assign(player, { rating: value === "" ? null : Number(value) }).row)} />
      ${hasPast ? whoIs(player, offered.get(player.row), edit(({ value }) => Object.assign(player, answered(value)).row)) : nothing}
      <button type="button" class="quiet icon" aria-label="Leave out row ${player.row}" @click=${edit(() => players.splice(players.indexOf(player), 1)[0].row)}>✕</button>
    </li>`;
    return html`<form class="stack preview" @submit=${this.#import.run}>
      <p><strong>${counted(players.length, "player")}.</strong> <span class="muted">${layout} Nobody is entered yet.</span></p>
      ${hasPast
        ? html`<p role="status">
            ${returning ? `${counted(returning, "past player")} will keep their history, and be told.` : nothing}
            ${entering < players.length ? `${counted(players.length - entering, "row")} will be left out.` : nothing}
            ${undecided.length ? askWho(undecided) : "Check each match."}
          </p>`
        : nothing}
      ${warnings.length ? html`<ul class="notice small">${warnings.map((warning) => html`<li>${warning}</li>`)}</ul>` : nothing} ${faults.map(refusal)}
      <ol class="rows">${[...players.filter(({ isProblem }) => isProblem), ...players.filter(({ isProblem }) => !isProblem)].map(row)}</ol>
      ${this.#import.refusal}
      <div class="row">
        <button class="primary" ?disabled=${this.#import.busy || !entering}>Enter ${counted(entering, "player")}</button>
        <button type="button" @click=${() => this.#redraw((this.#source = this.#preview = null))}>Discard</button>
      </div>
    </form>`;
  }

  get markup() {
    return html`${this.#preview ? this.#shown(this.#preview) : this.#intake()} ${this.#read.refusal} ${this.#source ? this.#columns() : nothing}`;
  }
}

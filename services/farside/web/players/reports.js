// The admins' queue of reports.

import { call } from "../shell/api.js";
import { Action, field, switcher, tag, when } from "../shell/widgets.js";
import { html, nothing } from "../vendor/lit-html.js";
import { A_BAN, managePlayer, marksOf } from "./admin.js";
import { playerLink } from "./links.js";

const PAGE = 20;
// For each action: its button, what it does, and what is said of it afterwards.
const ACTIONS = {
  remove_line: ["Remove the line", "Nobody sees it again. The report keeps its copy.", "The line was removed"],
  mute_in_room: [
    "Mute in that chat",
    "They can't write there, and their lines there are hidden.",
    "Muted in that chat",
  ],
  mute_everywhere: ["Mute everywhere", "They can still play, but can't write in any chat.", "Muted everywhere"],
  ban: ["Ban", A_BAN, "Banned"],
  handled: ["Mark as handled", "For a report that you dealt with in another way, such as a rename.", "Handled"],
  dismiss: ["Dismiss", "Nothing happens to the player.", "Dismissed"],
};

const roomOf = ({ match_id, event_id }) => (match_id && `/matches/${match_id}`) || (event_id && `/events/${event_id}`);

const evidence = ({ evidence, line_id }) => html`<ol class="evidence">
  ${evidence.map(
    (line) => html`<li class=${line.line_id === line_id ? "reported" : ""}>
      <strong><bdi>${line.player.name}</bdi></strong> ${tag(line.line_id === line_id && "reported", "strong")} <bdi>${line.text}</bdi>
    </li>`,
  )}
</ol>`;

export class Reports {
  #page = { reports: [], total: 0 };
  #asked = { closed: false, offset: 0 };
  #dialog;
  #changed;
  #signal;
  #turn;

  /** `changed` is awaited after each order, and must refresh this. */
  constructor(dialog, { changed, redraw, signal }) {
    [this.#dialog, this.#changed, this.#signal] = [dialog, changed, signal];
    this.#turn = new Action((asked) => this.refresh(asked), redraw);
  }

  async refresh(asked = this.#asked) {
    this.#asked = asked;
    const page = await call("ListReports", { ...asked, limit: PAGE }, { signal: this.#signal });
    if (asked !== this.#asked) return;
    if (asked.offset && !page.reports.length) await this.refresh({ ...asked, offset: 0 });
    else this.#page = page;
  }

  #buttons(report) {
    const { report_id, player, line_id } = report;
    const exists = Boolean(player.created_ms);
    const offered = {
      remove_line: exists && line_id,
      mute_in_room: exists && roomOf(report),
      mute_everywhere: exists && !player.admin && !player.muted,
      ban: exists && !player.admin && !player.banned,
    };
    const button = ([action, [words, about]]) => {
      const question = {
        heading: `${words}: ${player.name}`,
        about: `${about} The report is closed.`,
        fields: field("Note", html`<input name="note" maxlength="500" autocomplete="off" />`, "Only admins see it."),
        button: words,
        danger: action === "ban",
        send: async ({ note }) => {
          await call("CloseReport", { report_id, action, note });
          await this.#changed();
        },
      };
      return html`<button class="slim" @click=${() => this.#dialog.ask(question)}>${words}</button>`;
    };
    const manage = () => managePlayer(this.#dialog, player, this.#changed);
    return html`<div class="row">
      ${Object.entries(ACTIONS)
        .filter(([action]) => !(action in offered) || offered[action])
        .map(button)}
      ${exists ? html`<button class="slim" @click=${manage}>Rename or manage</button>` : nothing}
    </div>`;
  }

  #card(report) {
    const { player, reporter, reported_name, reason, withheld, action, note, closed_by } = report;
    const room = roomOf(report);
    return html`<section class="card stack report">
      <div>
        <h3>${player.created_ms ? playerLink(player) : player.name} ${marksOf(player)}</h3>
        <p class="muted small">
          ${player.username ? `@${player.username}` : html`<code>${player.player_id}</code>`}
          ${reported_name && reported_name !== player.name ? html`· then called <bdi>${reported_name}</bdi>` : nothing}
          · reported by ${playerLink(reporter)} ${room ? html`in <a href=${room}>${report.match_id ? "a match" : "an event"}</a>` : nothing}
          · ${when(report.created_ms)}
        </p>
      </div>
      ${reason ? html`<p><q><bdi>${reason}</bdi></q></p>` : nothing} ${report.evidence.length ? evidence(report) : nothing}
      ${withheld ? html`<p class="notice small">${withheld}</p>` : nothing}
      ${
        closed_by
          ? html`<p class="small">${ACTIONS[action][2]}, by ${playerLink(closed_by)} · ${when(report.closed_ms)} ${note ? html`· <bdi>${note}</bdi>` : nothing}</p>`
          : this.#buttons(report)
      }
    </section>`;
  }

  markup() {
    const [{ reports, total }, { closed, offset }] = [this.#page, this.#asked];
    const turn = (words, to) => html`<button @click=${() => this.#turn.run({ closed, offset: to })}>${words}</button>`;
    const kinds = [
      [false, "Open"],
      [true, "Closed"],
    ];
    return html`<div class="row spread">
        <h2>Reports ${tag(!closed && total, "strong")}</h2>
        ${switcher("Reports", kinds, closed, (closed) => this.#turn.run({ closed, offset: 0 }))}
      </div>
      ${reports.length ? reports.map((each) => this.#card(each)) : html`<p class="empty">No report is ${closed ? "closed" : "open"}.</p>`}
      ${
        total > PAGE
          ? html`<div class="row">
            ${offset ? turn("Previous reports", offset - PAGE) : nothing} ${offset + PAGE < total ? turn("Next reports", offset + PAGE) : nothing}
          </div>`
          : nothing
      }
      ${this.#turn.refusal}`;
  }
}

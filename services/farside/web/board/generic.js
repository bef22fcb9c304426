// The board of a game that ships none: its view as tables, and its offers as one question after another.

import { inWords } from "../shell/widgets.js";
import { choices, html, matching, nothing, offered, play, regions, step, typing } from "./kit.js";
import { isChoice } from "./offers.js";

const WHOLE_MOVES_LISTED_MAX = 12;

const isNested = (value) => typeof value === "object" && value !== null;

function brief(value) {
  if (Array.isArray(value)) return value.map((each) => (isNested(each) ? `(${brief(each)})` : brief(each))).join(", ") || "none";
  if (isNested(value)) return Object.entries(value).map(([name, each]) => `${name.replaceAll("_", " ")} ${brief(each)}`).join(", ");
  return typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? "–");
}

function described(value) {
  if (!isNested(value) || (Array.isArray(value) && !value.some(isNested))) return brief(value);
  if (Array.isArray(value)) return html`<ol start="0">${value.map((each) => html`<li>${brief(each)}</li>`)}</ol>`;
  return html`<dl>${Object.entries(value).map(([name, each]) => html`<dt>${inWords(name)}</dt><dd>${described(each)}</dd>`)}</dl>`;
}

const labelOf = ({ kind, ...fields }) => (Object.keys(fields).length ? `${inWords(kind)}: ${brief(fields)}` : inWords(kind));

/** The first field on which the offers that agree with the draft still differ. */
function openField(offers, draft) {
  const left = matching(offers, draft);
  const open = (name) => left.some((offer) => isChoice(offer[name])) || choices(left, {}, name).length > 1;
  return left.flatMap(Object.keys).find((name) => !(name in draft) && open(name));
}

function answer(offers, draft, words) {
  const move = openField(offers, draft) ? null : offered(offers, draft);
  const target = move ? play(move, labelOf(move)) : step(matching(offers, draft).length && draft, labelOf(draft));
  return html`<button ${target}>${words}</button>`;
}

function question({ offers, draft, typed }) {
  if (!offers.length) return nothing;
  if (!draft.kind && offers.length <= WHOLE_MOVES_LISTED_MAX && !offers.flatMap(Object.values).some(isChoice)) {
    return html`<div class="row">${offers.map((move) => answer(offers, move, labelOf(move)))}</div>`;
  }
  const field = draft.kind ? openField(offers, draft) : "kind";
  if (!field) return html`<div class="row">${answer(offers, draft, labelOf(draft))}</div>`;
  const choice = matching(offers, draft).find((offer) => isChoice(offer[field]))?.[field];
  const button = (value, words = brief(value)) => answer(offers, { ...draft, [field]: value }, words);
  const heading = draft.kind ? html`<p class="hint">${labelOf(draft)}. Choose: ${inWords(field)}.</p>` : nothing;
  if (choice?.choose === "cell" && choice.width) {
    return html`${heading}<div class="cells" .style=${`--across: ${choice.width}`}>${[...choice.mask].map((_, cell) => button(cell))}</div>`;
  }
  return html`${heading}
    <div class="row">${choices(offers, draft, field).map((value) => button(value, field === "kind" ? inWords(value) : undefined))}</div>
    ${choice?.choose === "text"
      ? html`<div class="row tight">
          <input class="grow" aria-label=${inWords(field)} maxlength=${choice.longest} ${typing(typed, field)} />
          ${button(typed[field] ?? "", "Send")}
        </div>`
      : nothing}`;
}

export default (table) =>
  regions({
    prompt: table.offers.length ? "Choose a move." : "",
    stage: html`<div class="generic stack">${question(table)}<div class="card">${described(table.view)}</div></div>`,
    whole: true,
  });

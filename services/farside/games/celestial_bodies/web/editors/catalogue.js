// The editor of `catalogue`: which bodies and powers are for sale, and those of the host's own.

import { counted, html, nothing } from "/v1/board.js";
import { isOwn } from "../powers.js";
import standard from "../standard.js";
import { bodyForm } from "./body.js";
import { galaxyOf, portrait, preview, usualBodies } from "./galaxy.js";
import { powerForm, suggestedPrice, textOf } from "./power.js";

const [BODIES_MAX, OWN_POWERS_MAX] = [24, 6];

const titled = (name) => name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
const powerOf = (entry) => (typeof entry === "string" ? standard.powers.find(({ power }) => power === entry) : entry);
// A name that is being typed may pass through a standard one, so it is the effects that mark a card as the host's.
const isComposed = (entry) => typeof entry === "object" && (entry.effects?.length > 0 || isOwn(entry));
const coins = (price) => (typeof price === "number" ? counted(price, "coin") : "no price");

const shown = (selector) => document.querySelector(`.catalogue ${selector}`);
const focus = (selector, fallback) => (shown(selector) ?? shown(fallback)).focus();

/** Closes a card's form, unless it has a fault to go to. */
function keep(form, close) {
  const wrong = document.querySelector(`${form} :is([aria-invalid="true"], .fault)`);
  if (wrong) wrong.focus();
  else close();
}

/** One of the catalogue's two lists. While it is left out, it is the standard entries that suit the galaxy. */
function listOf({ value, set, state }, key, usual) {
  const entries = value?.[key] ?? usual;
  const put = (changed) => {
    const untouched = changed.length === usual.length && usual.every((name) => changed.includes(name));
    const catalogue = { bodies: null, powers: null, ...value, [key]: untouched ? null : changed };
    set(catalogue.bodies || catalogue.powers ? catalogue : null);
  };
  return {
    entries,
    add: (entry) => put([...entries, entry]),
    remove(index) {
      const open = key === "bodies" ? "drawing" : "composing";
      if (state[open] > index) state[open] -= 1;
      put(entries.filter((_, at) => at !== index));
    },
    replace: (index, entry) => put(entries.map((each, at) => (at === index ? entry : each))),
  };
}

/** A standard card, with a box that puts it on sale. */
function ware({ list, index, name, card, galaxy, change }) {
  const [sold, deeper] = [index >= 0, card.depth > galaxy.depth];
  return html`<div class="row tight">
    <label class="tick grow">
      <input type="checkbox" .checked=${sold} ?disabled=${deeper && !sold} @change=${() => (sold ? list.remove(index) : list.add(name))} />
      ${card.shape ? portrait(card.shape) : nothing}
      <span>${titled(name)} <small>${deeper ? `Needs depth ${card.depth}` : coins(card.price)}</small></span>
    </label>
    ${sold && change ? html`<button type="button" class="quiet" aria-label="Change ${name.replaceAll("_", " ")}" @click=${change}>Change</button>` : nothing}
  </div>`;
}

function bodies(editing, galaxy) {
  const { fault, state, redraw } = editing;
  const list = listOf(
    editing,
    "bodies",
    usualBodies(galaxy).map(({ name }) => name),
  );
  const draw = (index, change = redraw) => {
    [state.drawing, state.centring] = [index, false];
    change();
    focus(index === null ? ".new-body" : ".body-form input");
  };
  const own = (body, index) => {
    if (typeof body === "string") return nothing;
    if (state.drawing === index) {
      const done = () => keep(".body-form", () => draw(null));
      const remove = () => draw(null, () => list.remove(index));
      return bodyForm(editing, { body, index, put: (changed) => list.replace(index, changed), done, remove });
    }
    return html`<div class="row tight">
        ${portrait(body.shape)}<span class="grow"><bdi>${body.name}</bdi> <small>${coins(body.price)}</small></span>
        <button type="button" class="quiet" aria-label="Change ${body.name}" @click=${() => draw(index)}>Change</button>
      </div>${fault(["bodies", index])}`;
  };
  const usual = (card) => {
    const [index, { depth, ...copy }] = [list.entries.indexOf(card.name), card];
    if (list.entries.some(({ name }) => name === card.name) && index < 0) return nothing;
    const change = () => draw(index, () => list.replace(index, copy));
    return [ware({ list, index, name: card.name, card, galaxy, change }), fault(["bodies", index])];
  };
  const unused = (count) =>
    list.entries.some(({ name }) => name === `body ${count}`) ? unused(count + 1) : `body ${count}`;
  const add = () => draw(list.entries.length, () => list.add({ name: unused(1), price: 1, shape: [[2, 2]] }));
  return html`<fieldset>
    <legend>Your own bodies</legend>
    ${list.entries.map(own)}
    <button type="button" class="new-body" ?disabled=${list.entries.length >= BODIES_MAX} @click=${add}>Draw a body</button>
  </fieldset>
  <fieldset><legend>Standard bodies</legend>${standard.bodies.map(usual)}${fault(["bodies"])}</fieldset>`;
}

function ownPowers(editing, list) {
  const { fault, state, redraw } = editing;
  const compose = (index, change = redraw) => {
    state.composing = index;
    change();
    focus(...(index === null ? [".new-power:enabled", ".own-power button"] : [".power-form input"]));
  };
  const own = (entry, index) => {
    if (!isComposed(entry)) return nothing;
    const card = { effects: [], ...entry };
    if (state.composing === index) {
      const done = () => keep(".power-form", () => compose(null));
      const remove = () => compose(null, () => list.remove(index));
      return powerForm(editing, { card, index, put: (changed) => list.replace(index, changed), done, remove });
    }
    return html`<div class="row tight own-power">
        ${powerInWords(card)}
        <button type="button" class="quiet" aria-label="Change ${card.power}" @click=${() => compose(index)}>Change</button>
      </div>${fault(["powers", index])}`;
  };
  const unused = (count) =>
    list.entries.some(({ power }) => power === `Power ${count}`) ? unused(count + 1) : `Power ${count}`;
  const effects = [{ does: "half_scan" }];
  const add = () =>
    compose(list.entries.length, () => list.add({ power: unused(1), price: suggestedPrice(effects), effects }));
  const isFull = list.entries.filter(isComposed).length >= OWN_POWERS_MAX;
  return html`<fieldset>
    <legend>Your own powers</legend>
    ${list.entries.map(own)}
    <button type="button" class="new-power" ?disabled=${isFull} @click=${add}>Compose a power</button>
    ${isFull ? html`<small>A catalogue has room for ${OWN_POWERS_MAX}.</small>` : nothing}
  </fieldset>`;
}

const powerInWords = (card) =>
  html`<span class="grow"><bdi>${card.power}</bdi> <small>${coins(card.price)}. ${textOf(card)}</small></span>`;

function powers(editing, galaxy) {
  const { field, fault } = editing;
  const suitable = standard.powers.filter(({ depth, price }) => depth <= galaxy.depth && price <= galaxy.coins);
  const list = listOf(
    editing,
    "powers",
    suitable.map(({ power }) => power),
  );
  const row = (card) => {
    const index = list.entries.findIndex((entry) => !isComposed(entry) && powerOf(entry).power === card.power);
    const priced = typeof list.entries[index] === "object";
    const change = ({ target }) => {
      const power = target.closest(".power");
      list.replace(index, { power: card.power, price: card.price });
      power.querySelector(".stepper input").focus();
    };
    // A power with a price of the host's own is sold at any depth.
    return html`<div class="power">
      ${ware({ list, index, name: card.power, card: priced ? list.entries[index] : card, galaxy, change: !priced && change })}
      ${priced ? field(["powers", index, "price"]) : nothing}${fault(["powers", index])}
    </div>`;
  };
  return html`${ownPowers(editing, list)}<fieldset><legend>Standard powers</legend>${standard.powers.map(row)}</fieldset>`;
}

export default function (editing) {
  const galaxy = galaxyOf(editing.options, editing.seats);
  return html`<div class="stack catalogue">${bodies(editing, galaxy)}${powers(editing, galaxy)}${preview(editing)}</div>`;
}

export function summary({ value, words }) {
  const own = (body, index) => {
    if (typeof body === "string") return nothing;
    const near = body.near ? `near misses: ${words(["bodies", index, "near"]).toLowerCase()}` : "no near misses";
    const said = [
      coins(body.price),
      counted(body.shape.length, "cell"),
      near,
      body.special && words(["bodies", index, "special"]).toLowerCase(),
    ];
    return html`<div class="row tight">${portrait(body.shape)}<span><bdi>${body.name}</bdi> <small>${said.filter(Boolean).join("; ")}</small></span></div>`;
  };
  const named = value.bodies?.filter((body) => typeof body === "string");
  const priced = value.powers
    ?.filter((entry) => !isComposed(entry))
    .map(powerOf)
    .map(({ power, price }) => `${power.replaceAll("_", " ")} (${coins(price)})`);
  return html`<div class="stack catalogue">
    ${value.bodies?.map(own)}
    ${value.powers?.filter(isComposed).map((card) => html`<div class="row tight">${powerInWords({ effects: [], ...card })}</div>`)}
    <p>Standard bodies: ${named ? named.join(", ") || "none" : "the usual"}.</p>
    <p>Standard powers: ${priced ? priced.join(", ") || "none" : "the usual"}.</p>
  </div>`;
}

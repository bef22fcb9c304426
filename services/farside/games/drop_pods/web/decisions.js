// What a seat is asked, and how it answers. A draft is {cargo} while loading, some of {give, want, to} while
// trading, and while steering {cell}, to choose among a cell's pods, or {passing}, to fly without taking one.

import { badge, choices, counted, explain, html, look, matching, nothing, offered, piece, play, step, who } from "/v1/board.js";
import { cellName, deeds, podsOnMap, readyTugs, steeredTug } from "./flights.js";
import { cargoWith, cube, inWords, RESOURCES, tally, tiles } from "./goods.js";
import { podArt } from "./map.js";

const DOING = { load: "Loading a pod.", move: "Flying.", trade: "Trading.", answer: "Answering a trade.", buy: "Buying cards." };

const stepKey = ({ view, offers }) => `${view.round} ${view.round && offers.length && view.step}`;

/** The cards are on show where they bear on the step. The switch turns that round, for that step only. */
export function showsCards(table) {
  const { view, offers, seat, settings } = table;
  const usually = !view.round || (offers.length > 0 && ["buy", "load"].includes(view.step));
  return seat !== null && !table.result && usually !== (settings.switched === stepKey(table));
}

function steeringPrompt(table) {
  const { view, offers, draft, seat } = table;
  const tug = steeredTug(table);
  if (showsCards(table)) return "Press Map to fly, or end your turn.";
  if (!tug) return "Use your theater, or end your turn.";
  if ("cell" in draft) return `Choose a pod at ${cellName(view, draft.cell)}.`;
  const can = (kind) => !draft.passing && matching(offers, { kind, tug }).length;
  const ways = [can("deliver") && "deliver at home", can("hook") && "hook a pod", can("steal") && "steal a pod"].filter(Boolean);
  const [left, { pods }] = [view.moves_left[tug - 1], view.tugs[seat][tug - 1]];
  const flight = draft.passing ? "choose a cell" : pods.length ? "head for home" : "fly towards a pod";
  return `Tug ${tug} has ${counted(left, "move")}: ${ways.slice(0, 2).join(" or ") || flight}.`;
}

const podSize = (offers) => choices(offers, { kind: "load" }, "cargo")[0].length;

export function prompt(table) {
  const { view, offers, draft, seat } = table;
  if (!offers.length) return DOING[view.step] ?? nothing;
  if (view.step === "move") return steeringPrompt(table);
  if (view.step === "trade") return "Offer one resource for another, or go on.";
  if (view.step === "buy") return offered(offers, { kind: "buy" }) ? "Buy any cards that you can pay for." : "Your stock pays for no card. It keeps.";
  if (view.step === "answer") {
    return html`Give ${inWords(view.trade.want)} for ${inWords(view.trade.give)} from ${who(table, view.trade.seat)}?`;
  }
  const pod = view.round ? "a new pod" : `pod ${view.in_bag[seat] + 1} of 3`;
  const room = podSize(offers) - (draft.cargo?.length ?? 0);
  return room ? `Load ${pod} in secret: pick ${counted(room, "resource")}.` : "The pod is full. Send it to the warp bag.";
}

export function hand(table) {
  const { view, offers, draft, seat, settings } = table;
  const [held, picked] = [(resource) => tally(view.stocks[seat], resource), draft.cargo ?? ""];
  const stocked = (resource, face) => html`<div class="tile ${held(resource) ? "" : "none"}" ${piece(`stock-${resource}`, { face: held(resource) })}
    ${explain(`Your stock of ${RESOURCES[resource].many}, which pays for cards. Only you see it.`)}>${face}</div>`;
  const loadable = (resource, face) => {
    const left = view.shelves[seat][Object.keys(RESOURCES).indexOf(resource)];
    const supply = `The supply has ${left < 3 ? inWords(resource.repeat(left)).replace("nothing", "none") : "three or more"} left.`;
    return html`<button class="tile" ${piece(`stock-${resource}`, { face: held(resource) })} ${step(cargoWith(offers, picked + resource) && { cargo: picked + resource }, `Add ${inWords(resource)}`, {
      repeats: true,
      about: `${supply} Your stock isn't touched.`,
      why: picked.length === podSize(offers) ? "The pod is full. Take something out, or send it." : supply,
    })}>${face}${left < 3 ? html`<span class="short">${left} left</span>` : nothing}</button>`;
  };
  const other = !showsCards(table) ? "Cards" : offers.length && view.step === "trade" ? "Trade" : "Map";
  const switched = settings.switched === stepKey(table) ? null : stepKey(table);
  return html`${tiles(offers.length && view.step === "load" ? loadable : stocked, view.round ? held : undefined)}
    <button class="action-button switch" ${look({ switched }, `Show the ${other.toLowerCase()}`, { about: "It plays nothing." })}>${other}</button>`;
}

/** A button for a whole move. While the move isn't offered, the button asks the server why. */
function action({ offers }, move, [words, note], about, { primary, why = move, confirm = false } = {}) {
  const legal = offered(offers, move);
  return html`<button class=${legal && primary ? "primary" : ""} ${play(legal, words, { confirm, about, why })}>${words}<small>${note}</small></button>`;
}

function steering(table) {
  const { view, offers, draft, seat } = table;
  const [tug, ready, yours] = [steeredTug(table), readyTugs(offers), offers.length > 0];
  const next = ready.length > 1 && ready[(ready.indexOf(tug) + 1) % ready.length];
  const mayPass = tug && matching(offers, { kind: "fly", tug }).length && (ready.length > 1 || deeds(table).some(({ move }) => move.pod));
  const unless = (why) => (yours ? why : { kind: "end_turn" });
  const nextTug = look(next && { tug: next }, "Next tug", { about: "Steer another of your tugs.", why: unless("No other tug of yours can move.") });
  const flyOnly = step(mayPass && (draft.passing ? {} : { passing: true }), "Fly only", {
    pressed: Boolean(draft.passing),
    about: "Fly to a cell, and leave what is there alone.",
    why: unless("No pod is in reach to fly past. Just choose a cell."),
  });
  return html`
    ${view.tugs[seat].length > 1 ? html`<button ${nextTug}>Next tug<small>${next ? `tug ${next}` : "none"}</small></button>` : nothing}
    <button ${flyOnly}>Fly only<small>take no pod</small></button>
    ${view.systems[seat].theater_ready
      ? action(table, { kind: "take_start_marker" }, ["Theater", "start first"], "You start the next round. It works once.", { confirm: true })
      : nothing}
    ${action(table, { kind: "end_turn" }, ["End turn", "stop here"], "Moves that you haven't used are lost.", { primary: !tug })}`;
}

function loading(table) {
  const { view, offers, draft, seat } = table;
  const picked = draft.cargo ?? "";
  const slot = (index) => {
    const [resource, rest] = [picked[index], picked.slice(0, index) + picked.slice(index + 1)];
    const target = step(resource && (rest ? { cargo: rest } : {}), resource ? `Take out ${inWords(resource)}` : "An empty place", {
      about: resource ? "It goes back to the supply." : "Pick a resource above to fill it.",
    });
    return html`<button class="slot" ${target}>${resource ? cube(resource) : html`<span role="img" aria-label="Empty">+</span>`}</button>`;
  };
  const full = offers.length > 0 && picked.length === podSize(offers);
  const send = { kind: "load", cargo: full ? cargoWith(offers, picked) : "" };
  return html`<div class="open-pod seat-${seat}">${[0, 1, 2].map(slot)}</div>
    ${view.round ? action(table, { kind: "skip_loading" }, ["No pod", "load nothing"], "The supply and the bag stay as they are.") : nothing}
    ${action(table, send, ["Send it", "to the bag"], "It lands in some round, for anyone to take.", {
      primary: true,
      why: offers.length ? "First fill the pod from the row above." : send,
    })}`;
}

function tradeSoFar({ offers, draft }) {
  const partners = choices(offers, { kind: "offer_trade" }, "to");
  return { partners, part: { kind: "offer_trade", ...(partners.length === 1 && { to: partners[0] }), ...draft } };
}

function trading(table) {
  const { part } = tradeSoFar(table);
  const whole = ["give", "want", "to"].every((field) => field in part) && offered(table.offers, part);
  const about = "Everyone sees the offer and its answer.";
  return html`${action(table, { kind: "skip_trading" }, ["No trade", "go on to buy"], "You offer no more trades for this delivery.")}
    <button class=${whole ? "primary" : ""} ${play(whole, "Offer it", { confirm: false, about, why: "First choose what to give, what to ask for, and from whom." })}>
      Offer it<small>one for one</small>
    </button>`;
}

const answering = (table) => [
  action(table, { kind: "decline" }, ["Decline", "keep yours"], "Nobody learns whether you could have paid."),
  action(table, { kind: "accept" }, ["Accept", `get ${inWords(table.view.trade.give)}`], `You give ${inWords(table.view.trade.want)}.`),
];

const buying = (table) =>
  action(table, { kind: "stop_buying" }, ["Done buying", "keep the rest"], "What you haven't spent stays in your stock.", {
    primary: table.offers.length === 1,
  });

const CONTROLS = { move: steering, load: loading, trade: trading, answer: answering, buy: buying };

export function controls(table) {
  const { view, offers } = table;
  return CONTROLS[offers.length ? view.step : view.round ? "move" : "load"](table);
}

export function tradeForm(table) {
  const { view, offers, draft, players, seat } = table;
  const { partners, part } = tradeSoFar(table);
  const choose = (field, value, label, about) => {
    const wished = { ...part, [field]: value };
    const why = { to: partners[0], give: value, want: value, ...wished };
    return step(matching(offers, wished).length && { ...draft, [field]: value }, label, { pressed: part[field] === value, about, why });
  };
  const row = (field, verb, about, count) =>
    tiles((each, face) => html`<button class="tile" ${choose(field, each, `${verb} ${inWords(each)}`, about)}>${face}</button>`, count);
  const partner = (to) => html`<button class="tile" ${choose("to", to, `Trade with ${players[to].name}`, `They have ${counted(view.systems[to].stock_size, "resource")}.`)}>
    ${badge(to)}<small><bdi>${players[to].name}</bdi></small></button>`;
  return html`<div class="trade">
    <h2>Give one of yours</h2><div class="tiles">${row("give", "Give", "It comes from your stock.", (each) => tally(view.stocks[seat], each))}</div>
    <h2>Ask for one</h2><div class="tiles">${row("want", "Ask for", "You can't see whether they hold it.")}</div>
    <h2>From</h2><div class="tiles">${partners.map(partner)}</div>
  </div>`;
}

export function podMenu(table) {
  const { view, draft } = table;
  const choice = ({ move, label }) => {
    const { pod } = podsOnMap(view).find((each) => each.pod.number === move.pod);
    return html`<button ${play(move, label, { confirm: false, about: `It was loaded by ${table.players[pod.colour].name}.` })}>
      <svg viewBox="-16 -21 32 42" aria-hidden="true">${podArt(pod)}</svg>${move.kind === "hook" ? "Hook" : "Steal"}
    </button>`;
  };
  return html`<div class="pod-menu">${deeds(table).filter(({ cell }) => cell === draft.cell).map(choice)}</div>`;
}

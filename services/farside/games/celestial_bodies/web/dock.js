// What a seat is asked, and its buttons. A draft is {shelf} in the shop, {line} for a scan, or {lie}.

import { choices, counted, html, nothing, offered, play, step } from "/v1/board.js";
import { hand } from "./hand.js";
import { cardOf, lieInWords } from "./shop.js";

const LINES = { row: "Row", column: "Column", half_row: "Half row", half_column: "Half column", square: "Square" };

const isShopping = ({ view, seat }) => view.spending?.includes(seat);
const button = (target, words, note, look = "") =>
  html`<button class=${look} ${target}>${words}<small>${note}</small></button>`;

function held({ view, seat }, kind) {
  return [...view.won[seat], ...(view.secrets[seat].powers ?? [])].filter((power) => power.endsWith(kind)).length;
}

export function prompt(table) {
  const { view, offers, draft, seat } = table;
  const own = view.secrets[seat];
  if (!offers.length) return view.out?.includes(table.you) ? "All your bodies have fallen." : nothing;
  if (draft.shelf === "fakes") return "Choose the body that the lie will name.";
  if (draft.shelf)
    return draft.shelf === "bodies" ? "Pick up a body. Nobody sees what you buy." : "Buy a power in secret.";
  if (draft.line === "square") return "Choose a rival's cell, to scan the square around it.";
  if (draft.line) return `Choose a rival's cell, to scan its ${draft.line.replace("_", " ")}.`;
  if (draft.lie) return "Choose the lie that your galaxy will tell.";
  if (own.held) {
    const fits = offers.some(({ kind }) => kind === "place");
    return fits ? `Choose a cell for the ${own.held.name}.` : `The ${own.held.name} has no room. Put it back.`;
  }
  if (isShopping(table)) {
    if (!own.bodies)
      return `Shop for bodies to hide${offered(offers, { kind: "sample_galaxy" }) ? ", or take a sample galaxy" : ""}.`;
    return own.coins
      ? `Shop on, or finish and keep ${counted(own.coins, "coin")} for later.`
      : "Your galaxy is built. Press Finish.";
  }
  if (!offers.some(({ kind }) => kind === "probe")) return nothing;
  return view.second_probe ? "Choose a cell for your second probe." : "Choose a cell of a rival's galaxy to probe.";
}

function shopButton({ view, offers, draft, seat }) {
  const { coins } = view.secrets[seat];
  const sells = (wanted) => offers.some(({ kind }) => kind === wanted);
  const isOpen = ["bodies", "powers"].includes(draft.shelf);
  const shelf = sells("pick_up") ? "bodies" : sells("buy_power") && "powers";
  const target = step(isOpen ? {} : shelf && { shelf }, isOpen ? "Close the shop" : "Open the shop", {
    about: "Buy bodies and powers in secret, at any moment.",
    why: coins ? `Nothing that is left can be had for ${counted(coins, "coin")}.` : "You have no coins left.",
  });
  return button(target, isOpen ? "Close" : "Shop", isOpen ? "the shop" : counted(coins, "coin"));
}

function lieButton(table) {
  const { view, offers, seat } = table;
  const { armed } = view.secrets[seat];
  if (armed) {
    const options = { confirm: false, about: "You keep the false report for later." };
    const target = play(offered(offers, { kind: "disarm" }), `Disarm: ${lieInWords(armed)}`, options);
    return button(target, "Disarm", armed.body ? "fake a hit" : "hide a hit", "armed");
  }
  const move = { kind: "hide_next_hit" };
  const target = step(offered(offers, move) && { lie: true }, "Arm a lie", {
    about: "It is told for you, when a probe comes.",
    why: move,
  });
  return button(target, "Lie", `${held(table, "false_report") || "none"} held`);
}

function lies({ offers }) {
  const hide = play(offered(offers, { kind: "hide_next_hit" }), "Hide the next hit", {
    confirm: false,
    about: "The cell is colonised all the same, and a fall is never hidden.",
  });
  return [
    button(hide, "Hide", "the next hit"),
    button(
      step({ shelf: "fakes" }, "Fake the next miss", { about: "Your rival is told that it was a hit." }),
      "Fake",
      "the next miss",
    ),
    button(step({}, "Tell no lie"), "Cancel", "tell no lie"),
  ];
}

function scanButton(table) {
  const [line] = choices(table.offers, { kind: "scan" }, "line");
  const scans = held(table, "_scan");
  const target = step(line && { line }, "Use a scan", {
    about: "It charts a line for all to see, and you still probe.",
    why: scans
      ? "Scan on your own turn, in a galaxy that has cells with no report."
      : "You hold no scan. Buy one, or win one by conquest.",
  });
  return button(target, "Scan", `${scans || "none"} held`);
}

function scanLines({ offers, draft }) {
  const choice = (line) => {
    const options = { pressed: line === draft.line, about: "Each of its cells is charted as occupied or empty." };
    return html`<button ${step({ line }, `Scan a ${LINES[line].toLowerCase()}`, options)}>${LINES[line]}</button>`;
  };
  return [
    choices(offers, { kind: "scan" }, "line").map(choice),
    html`<button ${step({}, "Use no scan")}>Cancel</button>`,
  ];
}

function finishing({ view, offers, seat }) {
  const [sample, finish] = [{ kind: "sample_galaxy" }, { kind: "finish_spending" }];
  const { bodies, coins } = view.secrets[seat];
  const about = "It spends all your coins. Keeping some is far stronger.";
  return [
    button(
      play(offered(offers, sample), "Take a sample galaxy", { about, why: sample }),
      "Sample",
      bodies ? "fill the rest" : "shop for me",
      !bodies && offered(offers, sample) ? "primary" : "",
    ),
    button(
      play(offered(offers, finish), coins ? `Finish with ${counted(coins, "coin")} left` : "Finish spending", {
        confirm: coins ? undefined : false,
        about: "Coins that you keep can be spent later.",
        why: finish,
      }),
      "Finish",
      "spending",
      !coins && offered(offers, finish) ? "primary" : "",
    ),
  ];
}

export function controls(table) {
  const { view, draft, seat } = table;
  const inHand = view.secrets[seat].held;
  if (inHand) return hand(table, inHand, cardOf(view, inHand.name));
  if (draft.line) return scanLines(table);
  if (draft.lie || draft.shelf === "fakes") return lies(table);
  return [shopButton(table), lieButton(table), isShopping(table) ? finishing(table) : scanButton(table)];
}

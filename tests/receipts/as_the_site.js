// Runs the site's receipt code on the cases in standard input.

import { readFileSync } from "node:fs";
import { holdAgainst, Mismatch } from "../../services/farside/web/receipt/check.js";
import { canonical, receiptText } from "../../services/farside/web/receipt/hashes.js";
import { Keeper } from "../../services/farside/web/receipt/keeper.js";

const stored = new Map();
Object.assign(globalThis, {
  addEventListener() {},
  requestIdleCallback: (work) => work(),
  document: new EventTarget(),
  window: globalThis,
  localStorage: {
    getItem: (name) => stored.get(name) ?? null,
    setItem: (name, text) => stored.set(name, text),
    removeItem: (name) => stored.delete(name),
  },
});

/** Each tab takes a note in turn, and saves after each. */
async function keep({ match, tabs }) {
  const open = tabs
    .map((notes) => ({ notes, queue: [] }))
    .map((tab) => ({ ...tab, keeper: new Keeper(match, tab.queue) }));
  let receipt;
  while (open.some(({ notes }) => notes.length))
    for (const { notes, queue, keeper } of open.filter((tab) => tab.notes.length)) {
      const [kind, one, other] = notes.shift();
      queue.push(
        kind === "frame" ? [kind, JSON.stringify({ item: one }), other] : [kind, one, JSON.stringify(other), "done"],
      );
      await keeper.catchUp();
      receipt = keeper.receipt;
    }
  return receiptText(receipt);
}

const check = ({ lines, receipt }) =>
  holdAgainst(lines.map(JSON.stringify), JSON.parse(receipt)).catch((error) =>
    error instanceof Mismatch ? error.message : Promise.reject(error),
  );

const cases = JSON.parse(readFileSync(0, "utf8"));
const answers = {
  values: cases.values.map(canonical),
  receipts: [],
  checks: await Promise.all(cases.checks.map(check)),
};
for (const each of cases.keepers) answers.receipts.push(await keep(each));
console.log(JSON.stringify({ ...answers, stored: [...stored.keys()] }));

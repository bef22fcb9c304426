// The receipts that this browser keeps, each under a key of its own. The longest unchanged go first.

import { keep, kept } from "../shell/storage.js";

const RECEIPTS_MAX = 100;
const CHARACTERS_MAX = 1_500_000;

const nameOf = (matchId, seat) => `receipt.${matchId}.${seat}`;

export function storedReceipt({ match_id, seat }) {
  const receipt = kept(nameOf(match_id, seat));
  const isWhole = receipt?.setup && [receipt.sent, receipt.fields, receipt.shown].every(Array.isArray);
  return isWhole ? receipt : null;
}

export function storeReceipt(receipt) {
  const name = nameOf(receipt.setup.match_id, receipt.seat);
  const listed = [[name, JSON.stringify(receipt).length]];
  let characters = listed[0][1];
  for (const [other, size] of (kept("receipts") ?? []).filter(([each]) => each !== name)) {
    characters += size;
    if (listed.length < RECEIPTS_MAX && characters <= CHARACTERS_MAX) listed.push([other, size]);
    else forget(other);
  }
  keep("receipts", listed);
  keep(name, receipt);
}

function forget(name) {
  try {
    localStorage.removeItem(`farside.${name}`);
  } catch {
    keep(name, null);
  }
}

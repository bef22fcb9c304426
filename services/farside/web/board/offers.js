// Reading offers. This is matching, not rules: a move is legal exactly when the server has offered it.

export const isChoice = (field) => field?.choose !== undefined;

/** Whether two JSON values are equal. */
export function same(a, b) {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  const names = Object.keys(a);
  return names.length === Object.keys(b).length && names.every((name) => same(a[name], b[name]));
}

function admits(field, value) {
  if (!isChoice(field)) return same(field, value);
  if (field.choose === "one") return field.of.some((each) => same(each, value));
  if (field.choose === "cell") return Number.isInteger(value) && field.mask[value] === "1";
  return typeof value === "string" && value.trim() !== "" && [...value].length <= field.longest;
}

function valuesOf(field) {
  if (!isChoice(field)) return [field];
  if (field.choose === "cell") return [...field.mask].flatMap((mark, cell) => (mark === "1" ? [cell] : []));
  return field.choose === "one" ? field.of : field.stock;
}

/** The offers that agree with every field of `part`. */
export function matching(offers, part) {
  const fields = Object.entries(part);
  return offers.filter((offer) => fields.every(([name, value]) => name in offer && admits(offer[name], value)));
}

/** The first whole move that agrees with `part` and leaves nothing to choose, or null. */
export function offered(offers, part) {
  for (const offer of matching(offers, part)) {
    const move = { ...offer, ...part };
    if (!Object.values(move).some(isChoice)) return move;
  }
  return null;
}

/** The values that `field` can take in moves that agree with `part`. For text, the stock lines. */
export function choices(offers, part, field) {
  const values = matching(offers, part).flatMap((offer) => (field in offer ? valuesOf(offer[field]) : []));
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
}

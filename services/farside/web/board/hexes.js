// Hexagons by axial coordinates. `size` is from the centre to a corner. They point upward unless `flat`.

export function hexCentre(q, r, size, { flat = false } = {}) {
  const across = (a, b) => size * Math.sqrt(3) * (a + b / 2);
  return flat ? [size * 1.5 * q, across(r, q)] : [across(q, r), size * 1.5 * r];
}

/** For a polygon's `points`, around the origin. */
export function hexPoints(size, { flat = false } = {}) {
  return Array.from({ length: 6 }, (_, corner) => {
    const angle = (Math.PI / 3) * (corner + (flat ? 0 : 0.5));
    return `${(size * Math.cos(angle)).toFixed(2)},${(size * Math.sin(angle)).toFixed(2)}`;
  }).join(" ");
}

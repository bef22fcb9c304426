// Each upgrade card's picture, as one stroked path in a square of 24.

export const CARD_ART = {
  population: "M9 5a3 3 0 1 1 0 6 3 3 0 0 1 0-6M2 20c0-8 14-8 14 0zM16 6a2.5 2.5 0 0 1 0 5m2 3.5c3 1 4 3 4 5.5h-3",
  farming_complex: "M2 20a10 14 0 0 1 20 0zM12 20v-6c0-2 2-3 4-3 0 3-2 4-4 4m0 2c-2 0-4-1-4-4 2 0 4 1 4 3",
  entertainment: "M9 18V6l11-2v12M9 10l11-2M9 18a2.5 2.5 0 1 1 0-.1M20 16a2.5 2.5 0 1 1 0-.1",
  opera_house: "M2 20h20M4 17C4 13 3 11 2 9c4 1 6 4 7 8 0-6-1-9-3-13 6 2 9 7 9 13 1-4 4-6 7-7-1 2-2 4-2 7z",
  statue: "M11 4a2 2 0 1 1 0 4 2 2 0 0 1 0-4M8 17l1-7h4l4-7M13 10l1 7M6 17h10v4H6z",
  nebula_theater: "M3 4h18v16H3zM10 4c0 5-3 8-7 9 2 1 3 4 3 7M14 4c0 5 3 8 7 9-2 1-3 4-3 7",
  trading_post: "M4 8h15l-4-4M20 16H5l4 4",
  new_tug: "M3 6l6 1c6-1 10 2 13 5-3 3-7 6-13 5l-6 1 2-6zM12 9.5v5M9.5 12h5",
  speed: "M4 5l7 7-7 7M13 5l7 7-7 7",
  towing: "M2 9h6v9H2zM11 9h6v9h-6zM2 12h6m3 0h6M8 14h3m6 0h5l-2-2m2 2-2 2",
  weapons: "M12 5a7 7 0 1 1 0 14 7 7 0 0 1 0-14M12 2v6m0 8v6M2 12h6m8 0h6",
};

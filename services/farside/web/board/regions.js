// The named parts of a board, which the table lays out. docs/boards.md says what each holds.

class Regions {
  constructor(parts) {
    Object.assign(this, parts);
  }
}

export const regions = (parts) => new Regions(parts);

/** A board that gives plain markup has it all on the stage, which then scrolls. */
export const asRegions = (drawn) => (drawn instanceof Regions ? drawn : { stage: drawn, whole: true });

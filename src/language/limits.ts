/** The stated limits. `docs/limits.md` lists them for users. */
export const LIMITS = {
  fileCharacters: 1_000_000,
  /** Blocks within blocks, and brackets within brackets. */
  nesting: 64,
  /** Operators, `elif`s, settings, tables and `def`s within one another, once written out. */
  depth: 500,
  /** Statements and values once every setting, table and `def` is written out where it is used. */
  inlinedSize: 100_000,
  /** Settings, states, fates, marks, records, tables, `def`s and choices. */
  names: 5_000,
  fates: 500,
  variants: 1_000,
  extendsDepth: 32,
  dice: 10_000,
  /** Dice set aside by a keep or drop: the fewer of those kept and those dropped. */
  diceSetAside: 100,
  /** Sides of a die whose faces are listed. */
  listedFaces: 1_000,
  /** Different faces in a pool that is kept as a count for each, and kinds of card in a deck. */
  poolFaces: 200,
  /** Dice in any other pool. */
  poolDice: 100,
  cards: 10_000,
  seats: 100,
  /** As `inlinedSize`, for all the seats of a party together. */
  partySize: 400_000,
  twoWayRows: 1_000,
  listLength: 1_000,
  loopTurns: 100_000,
  /** All the turns of loops within loops, in one life. */
  nestedTurns: 10_000_000,
  lives: 100_000,
  souls: 1e13,
  /** Different values that one simulation counts, over all its questions and lives. */
  countedValues: 16_000_000,
  /** The same for `simulate`, which lists them all. */
  talliedValues: 4_000_000,
  /** Values in the simulated distributions that are asked for together. */
  listedValues: 1_500_000,
  /** Values that a table lists a row each. */
  tableRows: 400_000,
  /** In the range of a claim, a sweep or an aim, where each is a question of its own. */
  separateHorizons: 1_000,
  sweepCells: 10_000,
  /** Points at which a die is rolled or a decision is made, each with its own values, for one aim. */
  playStates: 2_500_000,
  /** The results and options of all those. */
  playMoves: 16_000_000,
} as const;

export const LEAST = -(2 ** 31);
export const MOST = 2 ** 31 - 1;

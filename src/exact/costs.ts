// Every weight that decides between solving and simulating. Work is counted in units of roughly ten nanoseconds, and never
// timed, so that the same question gets the same method on every machine.

/** Units of work for one chain. */
export const BUDGETS = {
  /** About a fifth of a second. */
  auto: 14e6,
  check: 100e6,
  /** Only memory stops it. */
  exact: Infinity,
  /** For what must be exact but is not asked for as such, and for a way of solving that may be the wrong one. */
  trial: 200e6,
  /** More for `auto`, where dice would give only bounds. */
  bounded: 300e6,
  /** Doubling takes as long for souls that end soon, whose one chain may be small. */
  doubling: 60e6,
  betweenLooks: 10e6,
  /** For best play: the dice, the long runs without any, and the linear solves. */
  play: 400e6,
  /** A try at the fraction of an aim, whose value is known already. */
  playedFraction: 1e6,
  /** A short try at one chain for many marks. */
  marks: 4e6,
  /** The odds of one roll, for a proof of how soon something stops. */
  oneRoll: 300e3,
  /** A solve within this is repeated in fractions unasked, and no solve gets less. */
  cheap: 60e3,
  cheapFractions: 1e6,
  fractions: 3e9,
  /** Only what is cheap is saved as exact, so that a check allows for rules that were rewritten less tidily. */
  saving: 14e6 / 3,
  /** A report asks far more than a command does. */
  report: 7e6,
  reportPerSetting: 3e6,
  reportBounded: 70e6,
  lint: 20e6,
  lintPerSetting: 4e6,
} as const;

/** Units of work for each thing that the solver does. */
export const COSTS = {
  // Dice
  cell: 1,
  bands: 10,
  product: 0.5,
  // One life
  step: 1.5,
  merge: 2,
  mergeVariable: 0.5,
  /** More for each merge, once so many paths wait that their table misses the cache. */
  cacheMiss: 12,
  pathsInCache: 30_000,
  /** The least that one path through a roll can cost. */
  path: 3,
  loopTurn: 20,
  fault: 1_000,
  // The chain
  state: 30,
  edge: 1,
  edgeVariable: 0.5,
  newOutcome: 40,
  // A number of lives
  life: 10,
  outcomeInLife: 10,
  flow: 0.7,
  flowSum: 1.4,
  outcomeInSnapshot: 5,
  groupInSnapshot: 15,
  fold: 200,
  foldedSeat: 8,
  // The long run
  componentState: 150,
  componentEdge: 5,
  componentSum: 6,
  pivot: 10,
  pivotEntry: 5,
  matrixEntry: 3,
  factorEntry: 0.06,
  iteratedEntry: 0.6,
  iteratedState: 3,
  denseProduct: 0.1,
  trendState: 50,
  trendEdge: 10,
  trendSum: 20,
  // What is possible
  rangeStep: 50,
  possibility: 20,
  possibilityVariable: 10,
  listedState: 2,
  view: 100,
  knownView: 3,
  // Fractions: a fixed part, and a power of their length
  fraction: 20,
  productPower: 1.4,
  quotientPower: 1.7,
} as const;

/** Numbers that the solver holds for each thing, at about ten bytes each. */
export const CELLS = {
  /** In all: about 400 MB. */
  most: 40_000_000,
  mostAtMergePoint: 12_000_000,
  waitingPath: 4,
  face: 2,
  value: 0.5,
  state: 30,
  outcome: 10,
  outcomeVariable: 3,
  matrixEntry: 12,
  iteratedEntry: 4,
} as const;

// Random rules with decisions, each as text and as a plain game that can be searched. Shares no code with `src`.
import fc from "fast-check";

export const OPTIONS = ["bide", "dare", "flee"];

/**
 * A soul is at one of a few places. There it picks an open option, and a die then picks an effect: to move, to gain or lose
 * gold, to end, or to decide again within the same life. Some options change nothing, so ties and end components are common.
 */
function gameFrom(draw, { losses }) {
  const below = (count) => draw() % count;
  const size = 2 + below(3);
  const effect = (place, isFirstFace) => {
    const kind = below(10);
    if (kind < 2) return { end: kind === 0 ? "won" : "lost", gold: 0 };
    const gold = below(3) > 0 ? 0 : losses ? below(5) - 2 : below(3);
    // The first face always finishes the life, so no loop is endless.
    return { to: below(3) === 0 ? place : below(size), gold, again: !isFirstFace && below(4) === 0 };
  };
  const places = Array.from({ length: size }, (_, place) => {
    const faces = OPTIONS.map(() =>
      below(4) === 0
        ? [{ to: below(2) ? place : below(size), gold: 0 }]
        : Array.from({ length: 1 + below(3) }, (__, face) => effect(place, face === 0)),
    );
    // A sure way to either end would make most chances 0 or 1.
    for (const one of faces)
      if (one.some(({ end }) => end)) one.push({ end: "won", gold: 0 }, { end: "lost", gold: 0 });
    if (below(4) === 0) faces[1] = faces[0];
    return faces;
  });
  const game = { places, fleesFrom: below(size), usual: below(2) };
  return { ...game, text: textOf(game), toString: () => `\n${textOf(game)}\n` };
}

function textOf({ places, fleesFrom, usual }) {
  const effect = ({ end, to, gold, again }) =>
    end ? [`end ${end}`] : [`place = ${to}`, `gold += ${gold}`, ...(again ? [] : ["return"])];
  const under = (head, lines) => [head, ...lines.map((line) => `  ${line}`)];
  const option = (faces, index) =>
    under(
      `${OPTIONS[index]}:`,
      under(
        `on d${faces.length}:`,
        faces.flatMap((one, face) => under(`${face + 1}:`, effect(one))),
      ),
    );
  const turn = [
    `choose move in bide, dare, flee if place >= ${fleesFrom} usually ${OPTIONS[usual]}`,
    ...under(
      "on place:",
      places.flatMap((options, place) => under(`${place}:`, under("on move:", options.flatMap(option)))),
    ),
  ];
  return [
    "state place = 0",
    "state gold = 0",
    "fate won",
    "fate lost",
    ...under("rebirth:", under("while true:", turn)),
  ].join("\n");
}

export const randomGames = (count, options = {}) =>
  fc.sample(
    fc
      .infiniteStream(fc.noBias(fc.nat({ max: 2 ** 30 })))
      .map((stream) => gameFrom(() => stream.next().value, options)),
    { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: count },
  );

const openAt = ({ fleesFrom }, place) => (place >= fleesFrom ? [0, 1, 2] : [0, 1]);

/** What each place is worth with one more life to live, if `pick` settles on one of the options' worths. */
function lifeEarlier(game, { ends, gold, life }, later, pick) {
  let now = later.map(() => 0);
  // Each turn ends the life with a chance of a third or more.
  for (let turn = 0, before; turn < 200 && String(before) !== String(now); turn++) {
    before = now;
    const worthOf = (one) =>
      one.end ? ends[one.end] + life : gold * one.gold + (one.again ? before[one.to] : life + later[one.to]);
    const meanOf = (faces) => faces.reduce((sum, one) => sum + worthOf(one), 0) / faces.length;
    now = game.places.map((options, place) =>
      pick(
        openAt(game, place).map((option) => meanOf(options[option])),
        place,
      ),
    );
  }
  return now;
}

/** The best value after some lives, by expectimax. */
export function bestAfter(game, aim, lives) {
  let worths = game.places.map(() => aim.alive);
  for (let life = 0; life < lives; life++) worths = lifeEarlier(game, aim, worths, (all) => Math[aim.best](...all));
  return worths[0];
}

const product = (a, b) =>
  a.map((row) => b[0].map((_, column) => row.reduce((sum, value, at) => sum + value * b[at][column], 0)));

/** The long run of one fixed option for each place, by squaring the matrix of one life. */
function everUnder(game, aim, policy) {
  const { places } = game;
  const pick = (all, place) => all[policy[place]];
  const nothing = { ends: { won: 0, lost: 0 }, gold: 0, life: 0 };
  const columns = places.map((_, to) =>
    lifeEarlier(
      game,
      nothing,
      places.map((__, other) => Number(other === to)),
      pick,
    ),
  );
  const gains = lifeEarlier(
    game,
    aim,
    places.map(() => 0),
    pick,
  );
  let matrix = [
    ...places.map((_, from) => [...columns.map((column) => column[from]), gains[from]]),
    [...places.map(() => 0), 1],
  ];
  const worth = () => matrix[0].reduce((sum, value, at) => sum + value * (at < places.length ? aim.alive : 1), 0);
  for (let doubling = 0; doubling < 16; doubling++) matrix = product(matrix, matrix);
  const early = worth();
  matrix = product(matrix, matrix);
  return Math.abs(worth() - early) > 1 ? Math.sign(worth() - early) * Infinity : worth();
}

/** The best value in the long run, over every way of fixing an option for each place. */
export function bestEver(game, aim) {
  const policies = game.places.reduce(
    (some, _, place) => some.flatMap((policy) => openAt(game, place).map((option) => [...policy, option])),
    [[]],
  );
  return Math[aim.best](...policies.map((policy) => everUnder(game, aim, policy)));
}

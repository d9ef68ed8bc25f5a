import { groupedBy } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import type { Words } from "../text/words.js";
import { BardoError, didYouMean, type Place, Problems, refuse } from "./diagnostic.js";
import { LIMITS } from "./limits.js";
import { parseFile } from "./parse-file.js";
import {
  allStatementsOf,
  type Declarations,
  mainBodiesOf,
  type Name,
  type Named,
  namedOf,
  type RulesFile,
  type Source,
  type Statement,
  statementsIn,
} from "./syntax.js";
import { RESERVED } from "./words.js";

/** Finds what `extends "name"` means in the file `from`, or refuses. */
export type FindBase = (name: string, from: string) => Source;

/** Parses a file and its bases, and gathers their one set of names. */
export function assemble(source: Source, findBase: FindBase): Declarations {
  const sources = [source];
  const files = [parseFile(source)];
  for (let base; (base = files.at(-1)!.base);) {
    const found = findAt(base.place, base.name, findBase);
    if (sources.some(({ file }) => file === found.file))
      refuse(
        `These files extend each other in a circle: ${[...sources, found].map(({ file }) => file).join(" → ")}.`,
        base.place,
      );
    if (sources.push(found) > LIMITS.extendsDepth)
      refuse(`More than ${LIMITS.extendsDepth} files extend one another here.`, base.place);
    files.push(parseFile(found));
  }

  const problems = new Problems();
  const rebirth = files.find((file) => file.rebirth)?.rebirth;
  if (!rebirth && !files.some((file) => file.adventure))
    problems.add(
      `${source.file} has no \`rebirth:\`.`,
      undefined,
      "Add `rebirth:`, and under it what happens at each death.",
    );
  const rules: Declarations = {
    title: files[0]!.title ?? source.file.replace(/^.*[\\/]|\.rules$/gi, ""),
    about: files.find((file) => file.about.length > 0)?.about ?? [],
    words: Object.assign({}, ...files.toReversed().map(({ words }) => words)) as Words,
    assumptions: [],
    redeclared: redeclaredIn(files),
    names: merge(files, (file) => file.named, problems),
    variants: merge(files, (file) => file.variants, problems),
    rebirth,
    party: partyOf(files, problems),
    expectations: files[0]!.expectations,
    sources,
  };
  gatherMarksAndRecords(rules, problems);
  gatherChoices(rules, problems);
  gatherCardsAndOutcomes(rules, problems);
  gatherOptions(rules);
  gatherAssumptions(rules, files, problems);
  const declared = {
    names: [...rules.names.values()],
    fates: namedOf(rules, "fate"),
    variants: [...rules.variants.values()],
  };
  for (const kind of ["names", "fates", "variants"] as const) {
    const extra = declared[kind][LIMITS[kind]];
    if (extra)
      problems.add(`These rules have more than the limit of ${grouped(LIMITS[kind])} ${kind}.`, extra.name.place);
  }
  problems.raise();
  return rules;
}

function redeclaredIn(files: RulesFile[]): Declarations["redeclared"] {
  const settings = files.toReversed().flatMap(({ named }) => named.filter((one) => one.kind === "setting"));
  return [...groupedBy(settings, ({ name }) => name.key).values()].flatMap(([first, second]) =>
    second ? [first!] : [],
  );
}

/** A base's come first. A name means what it did in the file that has the line, whatever a later file makes of it. */
function gatherAssumptions(rules: Declarations, files: RulesFile[], problems: Problems): void {
  const declared = new Map<string, Named>();
  for (const file of files.toReversed()) {
    for (const named of file.named) declared.set(named.name.key, named);
    const bodies = [
      ...namedOf({ names: declared }, "def").map(({ body }) => body),
      file.rebirth ?? [],
      file.adventure?.body ?? [],
    ];
    for (const one of bodies.flatMap(statementsIn))
      if (one.kind === "choose") declared.set(one.name.key, { kind: "record", name: one.name, decision: one });
    for (const assumption of file.assumptions) {
      const meant = assumption.names.flatMap(({ key, text, place }) => {
        const named = declared.get(key);
        const known = [...declared.values()].map(({ name }) => name.text);
        if (!named)
          problems.add(
            `There is no setting, \`def\`, table or decision called \`${text}\`.`,
            place,
            didYouMean(text, known),
          );
        return named ?? [];
      });
      rules.assumptions.push({ ...assumption, meant });
    }
  }
}

/** Without an `adventure:`, each member has one life in each. */
function partyOf(files: RulesFile[], problems: Problems): Declarations["party"] {
  const seats = files.find((file) => file.seats)?.seats;
  const adventure = files.find((file) => file.adventure)?.adventure;
  if (seats) {
    const { place } = seats;
    const everyone: Statement = { kind: "member", which: "each", body: [{ kind: "rebirth", place }], place };
    return { seats, adventure: adventure?.body ?? [everyone] };
  }
  const hint = "Say how many seats it has, as in `party 4`.";
  if (adventure) problems.add("Only a party has an `adventure:`.", adventure.place, hint);
  for (const named of files.flatMap((file) => file.named))
    if (named.kind === "state" && named.isShared)
      problems.add("Only a party has `shared` state.", named.name.place, hint);
  return undefined;
}

function findAt(place: Place, name: string, findBase: FindBase): Source {
  try {
    return findBase(name, place.file);
  } catch (error) {
    if (!(error instanceof BardoError)) throw error;
    throw new BardoError(error.diagnostics.map((diagnostic) => ({ ...diagnostic, place })));
  }
}

/** A later file's declaration takes the place of its base's. */
function merge<T extends { name: Name }>(files: RulesFile[], pick: (file: RulesFile) => T[], problems: Problems) {
  const merged = new Map<string, T>();
  for (const file of files.toReversed()) {
    const seen = new Map<string, Name>();
    for (const item of pick(file)) {
      const { key, text, place } = item.name;
      const earlier = seen.get(key);
      if (earlier)
        problems.add(`\`${text}\` is already declared, on line ${earlier.place.line}.`, place, "Rename or remove one.");
      seen.set(key, item.name);
      merged.set(key, item);
    }
  }
  return merged;
}

/** The problem of declaring a name that is taken. */
export function clash(name: Name, earlier: Named): Parameters<Problems["add"]> {
  const { file, line } = earlier.name.place;
  const where = file === name.place.file ? `line ${line}` : `${file}, line ${line}`;
  return [`\`${name.text}\` is already the name of a ${earlier.kind} (${where}).`, name.place, "Choose another name."];
}

const bodiesIn = (rules: Declarations) => [
  ...namedOf(rules, "def").map(({ parameters, body }) => ({ parameters, statements: statementsIn(body) })),
  ...mainBodiesOf(rules).map((body) => ({ parameters: [], statements: statementsIn(body) })),
];

function gatherMarksAndRecords(rules: Declarations, problems: Problems): void {
  for (const statement of allStatementsOf(rules)) {
    if (statement.kind !== "mark" && statement.kind !== "record" && statement.kind !== "choose") continue;
    const { name, label } = statement;
    const named: Named =
      statement.kind === "choose"
        ? { kind: "record", name, label, decision: statement }
        : { kind: statement.kind, name, label };
    const earlier = rules.names.get(name.key);
    if (!earlier) rules.names.set(name.key, named);
    else if (earlier.kind === "record" && earlier.decision && named.kind === "record")
      problems.add(
        `\`${name.text}\` is already a decision, on line ${earlier.name.place.line}.`,
        name.place,
        "A decision has one `choose`. To make it in several places, put it in a `def`.",
      );
    else if (earlier.kind === statement.kind) earlier.label ??= label;
    else problems.add(...clash(name, earlier));
  }
}

/** Where all of a decision's options are bare names, those that mean nothing else are choices. */
function gatherOptions(rules: Declarations): void {
  for (const { parameters, statements } of bodiesIn(rules)) {
    const declared = statements.flatMap((one) =>
      one.kind === "let" || one.kind === "for" || one.kind === "for-each" ? [one.name] : [],
    );
    const taken = new Set(["lives", "alive", ...[...parameters, ...declared].map(({ key }) => key)]);
    const isFree = ({ key }: Name) => !taken.has(key) && (rules.names.get(key)?.kind ?? "choice") === "choice";
    for (const statement of statements) {
      if (statement.kind !== "choose") continue;
      const names = statement.options.flatMap(({ from, to }) => (from.kind === "name" && !to ? [from.name] : []));
      if (names.length < statement.options.length) continue;
      for (const name of names.filter(isFree))
        if (!rules.names.has(name.key)) rules.names.set(name.key, { kind: "choice", name });
    }
  }
}

/** An `in` list declares choices when it holds only bare names that mean nothing else. */
function gatherChoices(rules: Declarations, problems: Problems): void {
  for (const named of [...namedOf(rules, "setting"), ...namedOf(rules, "state")]) {
    const names = named.offers.flatMap((offer) =>
      offer.kind === "name" && offer.name.key !== "lives" ? [offer.name] : [],
    );
    const taken = names.filter(({ key }) => (rules.names.get(key)?.kind ?? "choice") !== "choice");
    if (names.length < named.offers.length || (named.kind === "setting" && taken.length === names.length)) {
      if (named.kind === "state")
        problems.add(
          "After a state, `in` lists choices by name.",
          named.offers[0]!.place,
          "To offer numbers, make a `param` for the starting value.",
        );
    } else if (names.length > 0) {
      named.choices = declareChoices(rules, names, problems);
    }
  }
}

/** Gives their keys. */
function declareChoices(rules: Declarations, names: Name[], problems: Problems): string[] {
  for (const name of names) {
    const earlier = rules.names.get(name.key);
    if (earlier && earlier.kind !== "choice") problems.add(...clash(name, earlier));
    if (RESERVED.has(name.key))
      problems.add(`\`${name.text}\` is a word of the language, so it cannot name a choice.`, name.place);
    if (!earlier) rules.names.set(name.key, { kind: "choice", name });
  }
  return [...new Set(names.map(({ key }) => key))];
}

/** A record's `in` list declares choices. So does a bare name in a deck's row, unless it is a setting. */
function gatherCardsAndOutcomes(rules: Declarations, problems: Problems): void {
  for (const deck of namedOf(rules, "deck")) {
    const names = deck.rows
      .flatMap(({ spans }) => (spans === "else" ? [] : spans))
      .flatMap(({ from, to }) => (from?.kind === "name" && from === to ? [from.name] : []))
      .filter(({ key }) => rules.names.get(key)?.kind !== "setting");
    if (names.length > 0) deck.choices = declareChoices(rules, names, problems);
  }
  for (const statement of allStatementsOf(rules)) {
    if (statement.kind !== "record" || statement.choices.length === 0) continue;
    const record = rules.names.get(statement.name.key);
    const choices = declareChoices(rules, statement.choices, problems);
    if (record?.kind === "record") record.choices = [...new Set([...(record.choices ?? []), ...choices])];
  }
}

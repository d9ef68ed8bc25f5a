import type { Name } from "../language/syntax.js";
import type { Shape } from "./symbols.js";

/** Where a mark or a record is made: for the whole party, for a member outside its life, or in a life. */
export type Maker = "party" | "member" | "life";

/** What lowering finds out too late to act on. The rules are lowered again until it finds nothing new. */
export class Learned {
  hasGrown = false;
  private readonly counting = new Set<Name>();
  private readonly shapes = new Map<Name, Shape>();
  private readonly makers = new Set<string>();

  /** Whether a name that starts as true or false is given numbers too. */
  counts(name: Name): boolean {
    return this.counting.has(name);
  }

  noteCounting(name: Name): void {
    this.hasGrown ||= !this.counts(name);
    this.counting.add(name);
  }

  /** The room that a name needs for the pools that it is given later. */
  shapeOf(name: Name): Shape | undefined {
    return this.shapes.get(name);
  }

  noteShape(name: Name, shape: Shape): void {
    this.hasGrown = true;
    this.shapes.set(name, shape);
  }

  isMadeBy(key: string, maker: Maker): boolean {
    return this.makers.has(`${maker} ${key}`);
  }

  noteMaker(key: string, maker: Maker): void {
    this.hasGrown ||= !this.isMadeBy(key, maker);
    this.makers.add(`${maker} ${key}`);
  }
}

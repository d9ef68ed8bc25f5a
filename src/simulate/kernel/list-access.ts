import type { Variable } from "../../program/program.js";
import { upTo } from "../../text/lists.js";
import { type Addresses, addressesOf, gather, scatter } from "./gather.js";
import type { Lanes, Vector } from "./lanes.js";
import type { Indexing } from "./lists.js";
import { load, store } from "./memory.js";

/** Where the state of a block of souls is: the carried variables in rising order, `stride` bytes apart. */
export interface StateColumns {
  columns: Map<Variable, number>;
  stride: number;
  /** The items that stay in place. */
  items: ReadonlySet<Variable>;
  /** A place in every column that is no soul's, for idle lanes to use. */
  spare: number;
}

type Items = Pick<Indexing, "first" | "last">;

/** Reads and writes the items that stay in place, for the lanes of one function. */
export class ListAccess {
  /** The item that was last fetched or stored, which is often wanted again. */
  private last: { key: string; addresses: Addresses; value: Vector } | undefined;

  /** `places` gives each lane's in the state's columns. `offset` is the first lane's, if they lie side by side. */
  constructor(
    private readonly lanes: Lanes,
    readonly state: StateColumns,
    readonly places: () => Vector,
    private readonly offset?: string,
  ) {}

  holds({ first, last }: Items): boolean {
    return upTo(last - first + 1).every((item) => this.state.items.has(first + item));
  }

  forget(): void {
    this.last = undefined;
  }

  private addresses({ first, last }: Items, item: Vector, places: Vector): Addresses {
    const { lanes } = this;
    // Idle lanes may hold any number.
    const within = lanes.op("min_u", item, lanes.constant(last - first));
    return addressesOf(lanes, [
      [within, this.state.stride],
      [places, 1],
    ]);
  }

  /** The item `item` places after the first. */
  read(items: Items, item: Vector): Vector {
    const { lanes } = this;
    const column = this.state.columns.get(items.first)!;
    if (items.first === items.last && this.offset) return { code: lanes.code.copy(load(column, this.offset)) };
    const key = keyOf(items, item);
    if (this.last?.key !== key) {
      const addresses = this.addresses(items, item, this.places());
      this.last = { key, addresses, value: gather(lanes, column, addresses) };
    }
    return this.last.value;
  }

  write(items: Items, item: Vector, mask: Vector, given: Vector): void {
    const { lanes, state, last } = this;
    const column = state.columns.get(items.first)!;
    const merged = () => lanes.number(lanes.select(mask, given, this.read(items, item)));
    if (items.first === items.last && this.offset) {
      lanes.code.do(store(column, merged().code, this.offset));
      this.forget();
    } else if (last?.key === keyOf(items, item)) {
      last.value = merged();
      scatter(lanes, column, last.addresses, last.value);
    } else {
      scatter(
        lanes,
        column,
        this.addresses(items, item, lanes.select(mask, this.places(), lanes.constant(state.spare))),
        given,
      );
      this.forget();
    }
  }
}

const keyOf = ({ first, last }: Items, item: Vector) => `${first} ${last} ${item.code}`;

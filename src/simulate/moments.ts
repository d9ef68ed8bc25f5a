/** The highest power kept: the interval of an `sd` needs the skew of the squared deviations. */
const POWERS = 6;

/** A `Moments` as it travels between threads. */
export type PackedMoments = Pick<Moments, "centre" | "least" | "most" | "sums">;

/** Sums of powers of a sample, which take the same room however many values it has. They are about its first value, to keep their digits. */
export class Moments {
  centre = 0;
  least = Infinity;
  most = -Infinity;
  /** `sums[k]` adds up `(value - centre) ** k` over the souls. */
  readonly sums: number[] = Array<number>(POWERS + 1).fill(0);

  get souls(): number {
    return this.sums[0]!;
  }

  get mean(): number {
    return this.centre + this.sums[1]! / this.souls;
  }

  add(value: number, souls = 1): void {
    if (this.souls === 0) this.centre = value;
    if (value < this.least) this.least = value;
    if (value > this.most) this.most = value;
    const gap = value - this.centre;
    for (let power = 0, term = souls; power <= POWERS; power++, term *= gap) this.sums[power]! += term;
  }

  merge(other: PackedMoments): this {
    if (this.souls === 0) this.centre = other.centre;
    this.least = Math.min(this.least, other.least);
    this.most = Math.max(this.most, other.most);
    sumsAbout(other, this.centre).forEach((sum, power) => (this.sums[power]! += sum));
    return this;
  }

  /** The mean of each power of the deviation from the mean. */
  central(): number[] {
    return sumsAbout(this, this.mean).map((sum) => sum / this.souls);
  }
}

/** Moves the centre, by the binomial theorem in Horner's form. */
function sumsAbout({ centre, sums }: PackedMoments, point: number): number[] {
  const moved = [...sums];
  for (let round = 1; round <= POWERS; round++)
    for (let power = POWERS; power >= round; power--) moved[power]! += (centre - point) * moved[power - 1]!;
  return moved;
}

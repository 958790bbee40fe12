type Line = { sku: string; quantity: number };

/** A number of units for each SKU. No number is below 0. */
export class Units {
  private readonly counts = new Map<string, number>();

  constructor(lines: Line[]) {
    for (const { sku, quantity } of lines.filter((line) => line.quantity > 0)) {
      this.counts.set(sku, this.of(sku) + quantity);
    }
  }

  get lines(): Line[] {
    return [...this.counts].map(([sku, quantity]) => ({ sku, quantity }));
  }

  get isEmpty(): boolean {
    return this.counts.size === 0;
  }

  of(sku: string): number {
    return this.counts.get(sku) ?? 0;
  }

  plus(other: Units): Units {
    return new Units([...this.lines, ...other.lines]);
  }

  minus(other: Units): Units {
    return new Units(this.lines.map(({ sku, quantity }) => ({ sku, quantity: quantity - other.of(sku) })));
  }

  atLeast(other: Units): Units {
    return this.plus(other.minus(this));
  }

  atMost(other: Units): Units {
    return this.minus(this.minus(other));
  }

  equals(other: Units): boolean {
    return this.minus(other).isEmpty && other.minus(this).isEmpty;
  }
}

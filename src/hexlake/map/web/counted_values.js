// Adds up the counts that counted_values.py has packed, by the definition in docs/features.md.

const NEIGHBOURS = 6;

class CountedValues {
  constructor(data) {
    [this.counted, this.columns] = [data.counted, {}];
  }

  column(name) {
    return (this.columns[name] ??= unpack(this.counted.columns[name], Float64Array));
  }

  /** Gives a function from a hexagon's number to its value. */
  async reader(feature, series, minute) {
    const { measure, isMean, ring, window } = feature;
    this.neighbours ??= await unpack(this.counted.neighbours, Int32Array);
    const totals = await this.windowTotals(measure ? `${measure}_sum` : "count", series, minute, window);
    const events = isMean && (await this.windowTotals(`${measure}_count`, series, minute, window));
    return (hexagon) => {
      const cells = this.cellsWithin(ring, hexagon);
      const total = sumAt(totals, cells) / (this.counted.scales[measure] ?? 1);
      return Math.fround(total / (isMean ? sumAt(events, cells) : measure ? 1 : cells.length * window));
    };
  }

  /** By cell. */
  async windowTotals(name, series, minute, window) {
    const { cells, firstMinute, minutes } = this.counted;
    const [keys, column] = [await (this.keys ??= unpackKeys(this.counted.keySteps)), await this.column(name)];
    const rowOf = (each) => firstRowFrom(keys, (series * minutes + each - firstMinute) * cells);
    const [totals, end] = [new Float64Array(cells), rowOf(minute + 1)];
    for (let row = rowOf(minute + 1 - window); row < end; row++) totals[keys[row] % cells] += column[row];
    return totals;
  }

  /** They are kept for the ring that is on screen. */
  cellsWithin(ring, hexagon) {
    if (ring !== this.ring) {
      [this.ring, this.rings] = [ring, []];
      this.seenFrom = new Int32Array(this.counted.cells).fill(-1);
    }
    return (this.rings[hexagon] ??= this.walk(ring, hexagon));
  }

  walk(steps, start) {
    const found = [start];
    this.seenFrom[start] = start;
    for (let step = 0, next = 0; step < steps; step++) {
      for (const end = found.length; next < end; next++) {
        for (let edge = 0; edge < NEIGHBOURS; edge++) {
          const cell = found[next] + this.neighbours[found[next] * NEIGHBOURS + edge];
          if (this.seenFrom[cell] !== start) found.push(cell);
          this.seenFrom[cell] = start;
        }
      }
    }
    return Int32Array.from(found);
  }
}

function sumAt(numbers, positions) {
  let sum = 0;
  for (let at = 0; at < positions.length; at++) sum += numbers[positions[at]];
  return sum;
}

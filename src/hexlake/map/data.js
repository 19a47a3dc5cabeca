// Reads what payload.py has packed. A column is unpacked when it is first shown.

const data = JSON.parse(document.getElementById("data").textContent);
const SIDES = Object.keys(data.coverage);

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new DataView(await new Response(stream).arrayBuffer());
}

const keySteps = await unpack(data.keySteps);
const keys = new Float64Array(keySteps.byteLength / 8);
keys.forEach((_, row) => (keys[row] = (keys[row - 1] ?? 0) + keySteps.getFloat64(8 * row)));

function firstRowFrom(key) {
  let [low, high] = [0, keys.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keys[middle] < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

function productsOf(side) {
  return data.series.filter((series) => series[0] === side).map((series) => series[1]);
}

/** A side that has only `any` pairs with every product. */
function hasOnlyAny(side) {
  return productsOf(side).every((product) => product === "any");
}

/** The values of one side, product and feature. */
class Series {
  constructor(column, side, product, name, isMean) {
    this.column = column;
    this.side = side;
    this.product = hasOnlyAny(side) ? "any" : product;
    this.length = data.hexagons.length * data.seconds.length;
    this.start = this.length * data.series.findIndex(([s, p]) => s === side && p === this.product);
    this.quiet = isMean ? NaN : 0;
    this.unknown = data.unknown.filter(
      (span) => span.side === side && span.names.includes(name) && (span.products?.includes(this.product) ?? true),
    );
  }

  isKnown(frame) {
    const state = data.coverage[this.side][frame];
    const minute = data.seconds[frame] / 60;
    const isUnknown = (span) => span.after_minute < minute && minute <= span.through_minute;
    return Boolean(state) && !state.expired.includes(this.product) && !this.unknown.some(isUnknown);
  }

  /** NaN where the minute is not known. A quiet hexagon has 0, or NaN for a mean. */
  at(hexagon, frame) {
    if (!this.isKnown(frame)) return NaN;
    const key = this.start + hexagon * data.seconds.length + frame;
    const row = firstRowFrom(key);
    return keys[row] === key ? this.column.getFloat32(4 * row) : this.quiet;
  }

  /** Up to about 10,000 of the stored values, evenly spread, in ascending order. */
  sample() {
    const [first, end] = [firstRowFrom(this.start), firstRowFrom(this.start + this.length)];
    const step = Math.ceil((end - first) / 10000);
    const values = [];
    for (let row = first; row < end; row += step) values.push(this.column.getFloat32(4 * row));
    return values.filter(Number.isFinite).sort((a, b) => a - b);
  }

  largest() {
    const end = firstRowFrom(this.start + this.length);
    let largest = 0;
    for (let row = firstRowFrom(this.start); row < end; row++) {
      largest = Math.max(largest, this.column.getFloat32(4 * row) || 0);
    }
    return largest;
  }
}

const columns = [];

async function readSides(product, statistic, ring, window) {
  const number = (statistic * data.rings.length + ring) * data.windows.length + window;
  const column = await (columns[number] ??= unpack(data.columns[number]));
  const isMean = data.statistics[statistic][1] === "mean";
  const series = (side) => new Series(column, side, product, data.names[number], isMean);
  return Object.fromEntries(SIDES.map((side) => [side, series(side)]));
}

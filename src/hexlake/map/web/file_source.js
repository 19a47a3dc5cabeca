// Reads what payload.py has packed into the file.

const SAMPLED_FRAMES = 6;

async function unpack(text, Numbers) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Numbers(await new Response(stream).arrayBuffer());
}

/** The rows' keys, which ascend, from the steps between them. */
async function unpackKeys(text) {
  const keys = await unpack(text, Float64Array);
  for (let row = 1; row < keys.length; row++) keys[row] += keys[row - 1];
  return keys;
}

function firstRowFrom(keys, key) {
  let [low, high] = [0, keys.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keys[middle] < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** From stored_values.py. A column is unpacked when it is first shown. */
class StoredValues {
  constructor(data) {
    [this.data, this.columns] = [data, {}];
  }

  /** Gives a function from a hexagon's number to its value. */
  async reader(feature, series, minute) {
    const { stored, hexagons, minutes } = this.data;
    const keys = await (this.keys ??= unpackKeys(stored.keySteps));
    const column = await (this.columns[feature.name] ??= unpack(stored.columns[feature.name], Float32Array));
    const frame = minutes.indexOf(minute);
    return (hexagon) => {
      const key = (series * hexagons.length + hexagon) * minutes.length + frame;
      const row = firstRowFrom(keys, key);
      return keys[row] === key ? column[row] : null;
    };
  }
}

class FileSource {
  constructor(data) {
    this.about = this.data = data;
    this.newest = data.minutes.at(-1);
    this.timeline = new Timeline(data.minutes.map((minute) => [minute, minute]), data.minutes.length);
    this.values = data.counted ? new CountedValues(data) : new StoredValues(data);
    this.numbers = new Map(data.hexagons.map((hexagon, number) => [hexagon, number]));
  }

  async reader(feature, side, minute) {
    const series = this.data.series.findIndex(([s, product]) => s === side && product === feature.products[side]);
    return series < 0 ? () => null : this.values.reader(feature, series, minute);
  }

  async frame(feature, minute) {
    const { hexagons, minutes, note } = this.data;
    const values = {};
    for (const side of this.about.sides) {
      const read = await this.reader(feature, side, minute);
      values[side] = hexagons.map((_, number) => read(number));
    }
    const coverage = bySide(this.about, (side) => this.data.coverage[side][minutes.indexOf(minute)]);
    return { hexagons, values, coverage, note };
  }

  async history(feature, hexagon, minutes) {
    const values = bySide(this.about, () => []);
    for (const side of this.about.sides) {
      for (const minute of minutes) values[side].push((await this.reader(feature, side, minute))(this.numbers.get(hexagon)));
    }
    return { values, coverage: this.data.coverage };
  }

  /** Null for a hexagon that the file lacks. */
  outlines(hexagons) {
    return hexagons.map((hexagon) => this.data.outlines[this.numbers.get(hexagon)] ?? null);
  }

  samples() {
    const { minutes } = this.data;
    const step = Math.ceil(minutes.length / SAMPLED_FRAMES);
    return minutes.filter((_, frame) => (minutes.length - 1 - frame) % step === 0);
  }
}

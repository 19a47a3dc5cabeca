// One feature of one product, and what a source's values of it mean.
//
// A source, which is the file or the server, has:
//   about                             what description.py says of the schema
//   timeline                          its minutes
//   frame(feature, minute, bounds)    {hexagons, values, coverage, note}
//   history(feature, hexagon, minutes)   {values, coverage}
//   outlines(hexagons)                the corners of each
//   samples(minute)                   the minutes from which colours are chosen
// `values` and `coverage` go by side. A value is null where there is no row.

const NOT_KNOWN = "not known";

function productsOf(about, side) {
  return about.series.filter((series) => series[0] === side).map((series) => series[1]);
}

/** A side that has only `any` pairs with every product. */
function hasOnlyAny(about, side) {
  return productsOf(about, side).every((product) => product === "any");
}

function productChoices(about) {
  const named = about.sides.filter((side) => !hasOnlyAny(about, side)).flatMap((side) => productsOf(about, side));
  return named.length ? [...new Set(named)].sort() : ["any"];
}

function bySide(about, make) {
  return Object.fromEntries(about.sides.map((side) => [side, make(side)]));
}

class Feature {
  constructor(about, { product, value, ring, window }) {
    this.about = about;
    this.statistic = about.statistics.find((each) => statisticName(each) === value);
    [this.measure, this.isMean] = [this.statistic[0], this.statistic[1] === "mean"];
    [this.ring, this.window] = [Number(ring), Number(window)];
    this.name = `${this.measure ? `${this.statistic.join("_")}_` : ""}ring${ring}_${window}min`;
    this.products = bySide(about, (side) => (hasOnlyAny(about, side) ? "any" : product));
  }

  /** "stale", NOT_KNOWN or nothing. */
  markOf(side, minute, covered) {
    const product = this.products[side];
    const hides = (span) =>
      span.side === side &&
      span.after_minute < minute &&
      minute <= span.through_minute &&
      span.names.includes(this.name) &&
      (span.products?.includes(product) ?? true);
    if (!covered || covered.expired.includes(product) || this.about.unknown.some(hides)) return NOT_KNOWN;
    return covered.isStale ? "stale" : "";
  }

  /** NaN where it is not known. A quiet hexagon has 0, or NaN for a mean. */
  valueOf(stored, mark) {
    return mark === NOT_KNOWN ? NaN : (stored ?? (this.isMean ? NaN : 0));
  }

  /** The places are the hexagons, each with its values by side. */
  async frame(source, minute, bounds) {
    const { hexagons, values, coverage, note } = await source.frame(this, minute, bounds);
    const marks = bySide(this.about, (side) => this.markOf(side, minute, coverage[side]));
    const places = hexagons.map((hexagon, at) => ({
      hexagon,
      values: bySide(this.about, (side) => this.valueOf(values[side][at], marks[side])),
    }));
    return { minute, marks, places, note };
  }

  /** For each minute, the marks and values by side. */
  async history(source, hexagon, minutes) {
    const { values, coverage } = await source.history(this, hexagon, minutes);
    return minutes.map((minute, at) => {
      const marks = bySide(this.about, (side) => this.markOf(side, minute, coverage[side][at]));
      return { minute, marks, values: bySide(this.about, (side) => this.valueOf(values[side][at], marks[side])) };
    });
  }
}

// What the colours show, and their classes, which stay the same from minute to minute.

const RATIO = "demand-over-supply";
const SHORTAGE = "demand-less-supply";
const COMPARISONS = { [SHORTAGE]: "Demand − supply", [RATIO]: "Demand ÷ supply" };

const BLUE_TO_RED = ["#2166ac", "#67a9cf", "#d1e5f0", "#fdf6c3", "#fddbc7", "#ef8a62", "#c9302c"];
const RAMPS = {
  demand: ["#fff1d6", "#fed9a0", "#fdb567", "#f78b3c", "#e35f1c", "#b93c0e", "#7f2704"],
  supply: ["#e3eef8", "#c2daee", "#94c1e0", "#5fa3d0", "#3480bd", "#135da2", "#08306b"],
  [RATIO]: BLUE_TO_RED,
  [SHORTAGE]: BLUE_TO_RED,
};
const OTHER_RAMPS = [
  ["#eaf6e5", "#c7e9c0", "#a1d99b", "#6cc072", "#3aa357", "#187e3b", "#00491d"],
  ["#f2f0f7", "#dadaeb", "#bcbddc", "#9a96c6", "#7a71b4", "#5e3c99", "#3f007d"],
];
const RATIO_LIMITS = [0.25, 0.5, 0.8, 1.25, 2, 4];
const NO_SUPPLY = "#67001f";
const TOO_LITTLE = "#dcdfe3";

// Below this share of the largest demand, a ratio is mostly chance.
const LEAST_SHARE_COMPARED = 1 / 16;

function rampOf(about, shown) {
  return Object.hasOwn(RAMPS, shown) ? RAMPS[shown] : OTHER_RAMPS[about.sides.indexOf(shown) % OTHER_RAMPS.length];
}

function largestOf(numbers) {
  return numbers.reduce((largest, number) => Math.max(largest, Math.abs(number) || 0), 0);
}

class Scale {
  /** `shown` is a side or a comparison. `samples` are places' values by side. */
  constructor(shown, feature, samples) {
    [this.shown, this.feature] = [shown, feature];
    this.isComparison = Object.hasOwn(COMPARISONS, shown);
    const numbers = samples.map((values) => this.numberOf(values)).filter((number) => !Number.isNaN(number));
    this.isGuess = !numbers.length;
    this.limits = shown === RATIO ? RATIO_LIMITS : this.limitsFor(numbers.sort((a, b) => a - b));
    this.colours = rampOf(feature.about, shown).slice(-this.limits.length - 1);
    const hasFloor = shown === RATIO && !feature.isMean;
    this.floor = hasFloor ? LEAST_SHARE_COMPARED * largestOf(samples.map((values) => values.demand)) : 0;
  }

  limitsFor(numbers) {
    const largest = largestOf(numbers) || 1;
    // Each class reaches twice as far as the one before, because a few cells are far the busiest.
    let limits = [64, 32, 16, 8, 4, 2].map((part) => largest / part);
    if (this.shown === SHORTAGE) {
      limits = [-2, -6, -18, 18, 6, 2].map((part) => largest / part);
    } else if (this.feature.measure) {
      // A measure may have any sign and spread, so each class has as many values as the next.
      limits = [1, 2, 3, 4, 5, 6].map((part) => numbers[Math.floor((numbers.length * part) / 7)] ?? 0);
    }
    return [...new Set(limits.map((limit) => Number(limit.toPrecision(this.feature.measure ? 3 : 2))))];
  }

  /** NaN where there is nothing to show. */
  numberOf(values) {
    const { demand, supply } = values;
    if (!this.isComparison) return this.feature.isMean ? values[this.shown] : values[this.shown] || NaN;
    if (demand === 0 && supply === 0) return NaN;
    return this.shown === RATIO ? demand / supply : demand - supply;
  }

  /** Null where there is nothing to show. */
  colourOf(values) {
    const number = this.numberOf(values);
    if (Number.isNaN(number)) return null;
    if (Math.abs(values.demand) < this.floor && Math.abs(values.supply) < this.floor) return TOO_LITTLE;
    if (number === Infinity) return NO_SUPPLY;
    return this.colours[this.limits.filter((limit) => limit <= number).length];
  }

  drawLegend() {
    const limits = this.limits.map((limit) => showNumber(limit));
    const labels = [`under ${limits[0]}`, ...limits.map((limit) => `${limit} or more`)];
    const classes = this.colours.map((colour, number) => [colour, labels[number]]).reverse();
    if (this.shown === RATIO) classes.unshift([NO_SUPPLY, "no supply"]);
    if (this.floor) classes.push([TOO_LITTLE, "little of either"]);
    const unit = this.feature.measure ? statisticName(this.feature.statistic) : "Per cell and minute";
    const entries = classes.map(([colour, label]) => {
      const swatch = element("i");
      swatch.style.background = colour;
      return element("div", swatch, label);
    });
    ui.legend.replaceChildren(element("h2", this.shown === RATIO ? COMPARISONS[RATIO] : unit), ...entries);
  }
}

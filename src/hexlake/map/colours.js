// Classes of values and their colours, which stay the same in every frame.

const RAMPS = {
  demand: ["#fff1d6", "#fed9a0", "#fdb567", "#f78b3c", "#e35f1c", "#b93c0e", "#7f2704"],
  supply: ["#e3eef8", "#c2daee", "#94c1e0", "#5fa3d0", "#3480bd", "#135da2", "#08306b"],
  ratio: ["#2166ac", "#67a9cf", "#d1e5f0", "#f0f0ea", "#fddbc7", "#ef8a62", "#c9302c"],
};
const OTHER_RAMPS = [
  ["#eaf6e5", "#c7e9c0", "#a1d99b", "#6cc072", "#3aa357", "#187e3b", "#00491d"],
  ["#f2f0f7", "#dadaeb", "#bcbddc", "#9a96c6", "#7a71b4", "#5e3c99", "#3f007d"],
];
const RATIO_LIMITS = [0.25, 0.5, 0.8, 1.25, 2, 4];
const NO_SUPPLY = "#67001f";

function rampOf(shown) {
  return Object.hasOwn(RAMPS, shown) ? RAMPS[shown] : OTHER_RAMPS[SIDES.indexOf(shown) % OTHER_RAMPS.length];
}

function statisticName([measure, statistic]) {
  return measure ? `${statistic === "sum" ? "Sum" : "Mean"} of ${measure}` : "Count";
}

function showNumber(value, digits = 2) {
  return value.toLocaleString("en", { maximumSignificantDigits: digits });
}

function showTime(frame) {
  return new Date(1000 * data.seconds[frame]).toISOString().slice(0, 16).replace("T", " ");
}

class Scale {
  /** `shown` is a side, or "ratio". */
  constructor(shown, statistic, sides) {
    this.colours = rampOf(shown);
    this.isRatio = shown === "ratio";
    this.title = statistic[0] ? statisticName(statistic) : "Per cell and minute";
    const rounded = (limit, digits) => Number(limit.toPrecision(digits));
    if (this.isRatio) {
      this.limits = RATIO_LIMITS;
      this.valueAt = (...place) => sides.demand.at(...place) / sides.supply.at(...place);
    } else if (statistic[0]) {
      // A measure may have any sign and spread, so each class has as many values as the next.
      const isMean = statistic[1] === "mean";
      const values = sides[shown].sample().filter((value) => isMean || value !== 0);
      const limits = [1, 2, 3, 4, 5, 6].map((part) => values[Math.floor((values.length * part) / 7)] ?? 0);
      this.limits = [...new Set(limits.map((limit) => rounded(limit, 3)))];
      this.valueAt = (...place) => (isMean ? sides[shown].at(...place) : sides[shown].at(...place) || NaN);
    } else {
      // Each class reaches twice as far as the one before, because a few cells are far the busiest.
      const largest = sides[shown].largest() || 1;
      this.limits = [64, 32, 16, 8, 4, 2].map((part) => rounded(largest / part, 2));
      this.valueAt = (...place) => sides[shown].at(...place) || NaN;
    }
    this.colours = this.colours.slice(-this.limits.length - 1);
  }

  /** Null where there is nothing to show. */
  colourAt(hexagon, frame) {
    const value = this.valueAt(hexagon, frame);
    if (Number.isNaN(value)) return null;
    if (value === Infinity) return NO_SUPPLY;
    return this.colours[this.limits.filter((limit) => limit <= value).length];
  }

  drawLegend(legend) {
    const limits = this.limits.map((limit) => showNumber(limit, 3));
    const labels = [`under ${limits[0]}`, ...limits.map((limit) => `${limit} or more`)];
    const classes = this.colours.map((colour, number) => [colour, labels[number]]);
    if (this.isRatio) classes.push([NO_SUPPLY, "no supply"]);
    const title = document.createElement("b");
    title.textContent = this.isRatio ? "Demand ÷ supply" : this.title;
    legend.replaceChildren(title);
    for (const [colour, label] of classes.reverse()) {
      const swatch = document.createElement("i");
      swatch.style.background = colour;
      legend.appendChild(document.createElement("div")).append(swatch, label);
    }
  }
}

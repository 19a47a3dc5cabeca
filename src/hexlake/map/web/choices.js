// What the viewer has chosen. The address holds it all, so a reload or a copy gives the same view.

const PICKERS = ["show", "value", "product", "ring", "window"];

function nearest(numbers, wanted) {
  const distances = numbers.map((number) => Math.abs(number - wanted));
  return numbers[distances.indexOf(Math.min(...distances))];
}

function fillPickers(about) {
  const fill = (picker, first, values, label = String) => {
    picker.replaceChildren(...values.map((value) => new Option(label(value), value, value === first)));
  };
  const busiestSide = about.sides.find((side) => productsOf(about, side).length);
  const title = (side) => (side.includes("-") ? COMPARISONS[side] : side[0].toUpperCase() + side.slice(1));
  fill(ui.show, busiestSide, [...about.sides, ...Object.keys(COMPARISONS)], title);
  fill(ui.value, undefined, about.statistics.map(statisticName));
  fill(ui.product, about.busiestProduct, productChoices(about));
  fill(ui.ring, nearest(about.rings, 2), about.rings);
  fill(ui.window, nearest(about.windows, 8), about.windows, (minutes) => `${minutes} min`);
  ui.values.hidden = about.statistics.length === 1;
  ui.schema.textContent = about.schema;
}

function picks() {
  return Object.fromEntries(PICKERS.map((name) => [name, ui[name].value]));
}

/** Sets the pickers, and returns the rest. What makes no sense here is left at its default. */
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const name of PICKERS) {
    const options = [...ui[name].options];
    const chosen = options.find((each) => each.value === given.get(name)) ?? options.find((each) => each.defaultSelected);
    (chosen ?? options[0]).selected = true;
  }
  const at = (given.get("at") ?? "").split(",").map(parseFloat);
  const isPlace = at.length === 3 && at.every(Number.isFinite) && Math.abs(at[0]) <= 90;
  return {
    minute: readTime(given.get("minute")),
    hexagon: /^8[0-9a-f]{14}$/.test(given.get("cell")) ? given.get("cell") : null,
    at: isPlace ? at : null,
  };
}

function writeAddress({ minute, hexagon }, map) {
  const { lat, lng } = map.getCenter().wrap();
  const chosen = {
    ...picks(),
    ...(minute !== null && { minute: isoTime(minute) }),
    ...(hexagon && { cell: hexagon }),
    at: `${lat.toFixed(5)},${lng.toFixed(5)},${map.getZoom()}`,
  };
  const text = String(new URLSearchParams(chosen)).replaceAll("%2C", ",").replaceAll("%3A", ":");
  if (location.hash !== `#${text}`) history.replaceState(null, "", `#${text}`);
}

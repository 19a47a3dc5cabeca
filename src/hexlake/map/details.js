// The values and the history of the hexagon that was clicked.

const CHART = { left: 4, right: 256, top: 16, bottom: 104 };

function drawValues(list, sides, hexagon, frame) {
  const [demand, supply] = [sides.demand, sides.supply].map((side) => side.at(hexagon, frame));
  const show = (value, isKnown) => (Number.isNaN(value) ? (isKnown ? "none" : "not known") : showNumber(value, 6));
  const values = [
    ["cell", BigInt(`0x${data.hexagons[hexagon]}`).toString()],
    ...SIDES.map((side) => [side, show(sides[side].at(hexagon, frame), sides[side].isKnown(frame))]),
    ["ratio", supply === 0 ? "no supply" : show(demand / supply)],
  ];
  list.replaceChildren();
  for (const [name, value] of values) {
    list.appendChild(document.createElement("dt")).textContent = name;
    list.appendChild(document.createElement("dd")).textContent = value;
  }
}

function drawHistory(chart, sides, hexagon, frame) {
  const add = (name, attributes, text = "") => {
    const shape = chart.appendChild(document.createElementNS(chart.namespaceURI, name));
    Object.entries(attributes).forEach((attribute) => shape.setAttribute(...attribute));
    shape.textContent = text;
  };
  const histories = SIDES.map((side) => data.seconds.map((_, at) => sides[side].at(hexagon, at)));
  const known = histories.flat().filter(Number.isFinite);
  const [least, largest] = [Math.min(0, ...known), Math.max(0, ...known)];
  const [first, last] = [data.seconds[0], data.seconds.at(-1)];
  const share = (at) => (data.seconds[at] - first) / (last - first || 1);
  const x = (at) => CHART.left + (CHART.right - CHART.left) * share(at);
  const y = (value) => CHART.bottom - ((CHART.bottom - CHART.top) * (value - least)) / (largest - least || 1);

  chart.replaceChildren();
  const axes = `M${CHART.left},${CHART.bottom}H${CHART.right}M${x(frame)},${CHART.top}V${CHART.bottom}`;
  add("path", { d: axes, stroke: "#cbd2d9" });
  SIDES.forEach((side, number) => {
    const history = histories[number];
    // The line breaks where a minute is not known.
    const steps = history.map((value, at) =>
      Number.isNaN(value) ? "" : `${Number.isFinite(history[at - 1]) ? "L" : "M"}${x(at)},${y(value)}h0`,
    );
    const colour = rampOf(side)[4];
    const stroke = { stroke: colour, "stroke-width": 2, "stroke-linecap": "round" };
    add("path", { d: steps.join(""), fill: "none", class: side, ...stroke });
    add("text", { x: 170 + 48 * (number % 2), y: 10 + 11 * (number >> 1), fill: colour }, side.slice(0, 8));
  });
  add("text", { x: CHART.left, y: 10 }, `up to ${showNumber(largest)}`);
  add("text", { x: CHART.left, y: 117 }, showTime(0));
  add("text", { x: CHART.right, y: 117, "text-anchor": "end" }, showTime(data.seconds.length - 1));
}

// The values and the history of one hexagon.

const CHART = { left: 4, right: 256, top: 16, bottom: 104 };

/** Pairs of a name and a text. */
function valueFacts(values, marks, digits) {
  const show = (value, ...sides) => {
    if (sides.some((side) => marks[side] === NOT_KNOWN)) return NOT_KNOWN;
    const text = Number.isNaN(value) ? "none" : showNumber(value, digits);
    return sides.some((side) => marks[side]) ? `${text} (stale)` : text;
  };
  const { demand, supply } = values;
  let ratio = show(demand / supply, "demand", "supply");
  if (supply === 0 && !Number.isNaN(demand)) ratio = demand === 0 ? "no events" : "no supply";
  return [...Object.entries(values).map(([side, value]) => [side, show(value, side)]), ["ratio", ratio]];
}

function drawDetails(about, hexagon, centre, history, minute) {
  const frame = history.findIndex((each) => each.minute === minute);
  const facts = [
    ["cell", BigInt(`0x${hexagon}`).toString()],
    ["centre", showPlace(centre, 5)],
    ...valueFacts(history[frame].values, history[frame].marks, 6),
  ];
  if (ui.hexagon.textContent !== hexagon) [ui.hexagon.textContent, ui.copy.textContent] = [hexagon, "Copy"];
  ui.facts.replaceChildren(...facts.flatMap(([name, text]) => [element("dt", name), element("dd", text)]));
  drawHistory(about, history, frame);
}

/** A page from another machine has no clipboard without TLS, so there the id is selected. */
async function copyHexagon() {
  try {
    await navigator.clipboard.writeText(ui.hexagon.textContent);
    ui.copy.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(ui.hexagon);
    ui.copy.textContent = "Press Ctrl-C";
  }
}

function drawHistory(about, history, frame) {
  const add = (name, attributes, text = "") => {
    const shape = ui.history.appendChild(document.createElementNS(ui.history.namespaceURI, name));
    Object.entries(attributes).forEach((attribute) => shape.setAttribute(...attribute));
    shape.textContent = text;
  };
  const known = history.flatMap(({ values }) => Object.values(values)).filter(Number.isFinite);
  const [least, largest] = [Math.min(0, ...known), Math.max(0, ...known)];
  const x = (at) => CHART.left + ((CHART.right - CHART.left) * at) / (history.length - 1 || 1);
  const y = (value) => CHART.bottom - ((CHART.bottom - CHART.top) * (value - least)) / (largest - least || 1);

  ui.history.replaceChildren();
  const axes = `M${CHART.left},${CHART.bottom}H${CHART.right}M${x(frame)},${CHART.top}V${CHART.bottom}`;
  add("path", { d: axes, stroke: "#cbd2d9" });
  about.sides.forEach((side, number) => {
    const line = history.map(({ values }) => values[side]);
    // The line breaks where a minute is not known.
    const steps = line.map((value, at) =>
      Number.isNaN(value) ? "" : `${Number.isFinite(line[at - 1]) ? "L" : "M"}${x(at)},${y(value)}h0`,
    );
    const colour = rampOf(about, side)[4];
    const stroke = { stroke: colour, "stroke-width": 2, "stroke-linecap": "round" };
    add("path", { d: steps.join(""), fill: "none", "data-side": side, ...stroke });
    add("text", { x: 170 + 48 * (number % 2), y: 10 + 11 * (number >> 1), fill: colour }, side.slice(0, 8));
  });
  add("text", { x: CHART.left, y: 10 }, `up to ${showNumber(largest, 2)}`);
  add("text", { x: CHART.left, y: 117 }, showTime(history[0].minute));
  add("text", { x: CHART.right, y: 117, "text-anchor": "end" }, showTime(history.at(-1).minute));
}

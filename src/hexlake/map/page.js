// The map and its controls. Users' text is only ever set as text, never as HTML.

const MILLISECONDS_PER_FRAME = 400;

const ui = Object.fromEntries([...document.querySelectorAll("[id]")].map((each) => [each.id, each]));
const map = L.map(ui.map, { preferCanvas: true, zoomSnap: 0.25 });
const baseMap = L.tileLayer("https://tile.openstreetmap.org/{z}/{x}/{y}.png", {
  attribution: '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors',
});
const shapes = data.outlines.map((outline) => L.polygon(outline, { stroke: false, smoothFactor: 0 }));
const marker = L.polygon([], { color: "#1f2933", weight: 2, fill: false, interactive: false });

let sides, scale, chosen, player;

function fill(picker, labels, first) {
  picker.replaceChildren(...labels.map((label, number) => new Option(label, number)));
  picker.selectedIndex = first;
}

function nearest(numbers, wanted) {
  const distances = numbers.map((number) => Math.abs(number - wanted));
  return distances.indexOf(Math.min(...distances));
}

function draw() {
  const frame = Number(ui.time.value);
  const opacity = ui.base.checked ? 0.6 : 1;
  shapes.forEach((shape, hexagon) => {
    const colour = scale.colourAt(hexagon, frame);
    shape.setStyle({ fillColor: colour ?? "white", fillOpacity: colour ? opacity : 0 });
  });
  const shown = ui.measure.value === "ratio" ? ["demand", "supply"] : [ui.measure.value];
  const remarks = shown.map((side) => {
    if (!sides[side].isKnown(frame)) return `, ${side} not known`;
    return data.coverage[side][frame].isStale ? `, ${side} stale` : "";
  });
  ui.clock.textContent = `${showTime(frame)} UTC${remarks.join("")}`;
  ui.details.hidden = chosen === undefined;
  marker.setLatLngs(data.outlines[chosen] ?? []);
  if (chosen !== undefined) {
    ui.hexagon.textContent = data.hexagons[chosen];
    drawValues(ui.values, sides, chosen, frame);
    drawHistory(ui.history, sides, chosen, frame);
  }
}

function picks() {
  return [ui.measure, ui.product, ui.statistic, ui.ring, ui.window].map((picker) => picker.value);
}

async function pick() {
  const picked = picks();
  const [shown, product, statistic, ring, window] = picked;
  document.body.ariaBusy = "true";
  const read = await readSides(products[product], Number(statistic), Number(ring), Number(window));
  if (String(picks()) !== String(picked)) return;
  [sides, scale] = [read, new Scale(shown, data.statistics[statistic], read)];
  scale.drawLegend(ui.legend);
  draw();
  document.body.ariaBusy = "false";
}

function choose(hexagon) {
  chosen = hexagon;
  draw();
}

function togglePlay() {
  const advance = () => {
    ui.time.value = (Number(ui.time.value) + 1) % data.seconds.length;
    draw();
  };
  player = player ? clearInterval(player) : setInterval(advance, MILLISECONDS_PER_FRAME);
  ui.play.textContent = player ? "Pause" : "Play";
}

const named = SIDES.filter((side) => !hasOnlyAny(side)).flatMap(productsOf);
const products = named.length ? [...new Set(named)].sort() : ["any"];

ui.schema.textContent = data.schema;
ui.note.textContent = data.note;
ui.measure.append(...SIDES.map((side) => new Option(side[0].toUpperCase() + side.slice(1), side)));
ui.measure.append(new Option("Demand ÷ supply", "ratio"));
ui.measure.value = SIDES.find((side) => productsOf(side).length) ?? SIDES[0];
fill(ui.statistic, data.statistics.map(statisticName), 0);
ui.statistics.hidden = data.statistics.length === 1;
fill(ui.product, products, Math.max(0, products.indexOf(data.busiestProduct)));
fill(ui.ring, data.rings, nearest(data.rings, 2));
fill(ui.window, data.windows.map((minutes) => `${minutes} min`), nearest(data.windows, 8));
ui.time.max = ui.time.value = data.seconds.length - 1;

await pick();

// Only the widest rings reach the outer hexagons, so the view begins with those that have colour.
const coloured = shapes.filter((shape) => shape.options.fillOpacity > 0);
map.fitBounds(L.featureGroup(coloured.length ? coloured : shapes).getBounds(), { padding: [20, 20] });
map.addLayer(L.featureGroup(shapes)).addLayer(marker).addControl(L.control.scale({ imperial: false }));

shapes.forEach((shape, hexagon) => shape.on("click", () => choose(hexagon)));
[ui.measure, ui.product, ui.statistic, ui.ring, ui.window].forEach((picker) => (picker.onchange = pick));
ui.time.oninput = draw;
ui.play.onclick = togglePlay;
ui.close.onclick = () => choose(undefined);
ui.base.onchange = () => {
  if (ui.base.checked) map.addLayer(baseMap);
  else map.removeLayer(baseMap);
  draw();
};

// The list of the places in view with the highest values, or where supply falls shortest.

const RANKED_PLACES = 10;

// Neighbours share most of their rings, so those of a listed place are left out.
const FEWEST_CELLS_APART = 3;

function rankedPlaces(hexagons, scale) {
  const bounds = hexagons.map.getBounds();
  const amountOf = (values) => (scale.isComparison ? values.demand - values.supply : scale.numberOf(values));
  const candidates = hexagons.drawn
    .map(({ hexagon, values }) => ({ hexagon, amount: amountOf(values), centre: hexagons.centreOf(hexagon) }))
    .filter(({ amount, centre }) => (amount > 0 || !scale.isComparison) && bounds.contains(centre))
    .sort((a, b) => b.amount - a.amount || a.hexagon.localeCompare(b.hexagon));
  const ranked = [];
  for (const candidate of candidates) {
    const [corner, next] = hexagons.shapeOf(candidate.hexagon).getLatLngs()[0];
    const apart = Math.sqrt(3) * corner.distanceTo(next) * Math.max(FEWEST_CELLS_APART, 2 * scale.feature.ring);
    if (ranked.every(({ centre }) => centre.distanceTo(candidate.centre) > apart)) ranked.push(candidate);
    if (ranked.length === RANKED_PLACES) break;
  }
  return ranked;
}

/** The buttons stay from minute to minute, so that one of them can keep the focus. */
function drawRanking(hexagons, scale, onChoice) {
  const ranked = rankedPlaces(hexagons, scale);
  ui.ranked.textContent = scale.isComparison ? `Shortest of supply, by ${COMPARISONS[SHORTAGE].toLowerCase()}` : "Highest";
  [...ui.ranking.children].slice(ranked.length).forEach((item) => item.remove());
  ranked.forEach(({ hexagon, amount, centre }, at) => {
    const item = ui.ranking.children[at] ?? ui.ranking.appendChild(element("li", element("button")));
    item.firstChild.replaceChildren(element("span", showPlace(centre, 3)), " ", element("b", showNumber(amount)));
    item.firstChild.onclick = () => onChoice(hexagon);
  });
}

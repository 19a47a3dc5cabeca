// The hexagons on the map. Only those that have a colour are there to be pointed at.

const MOST_OUTLINES_KEPT = 100000;

class Hexagons {
  /** `describe` gives the text for a place under the pointer. */
  constructor(map, source, { onChoice, describe }) {
    [this.map, this.source] = [map, source];
    this.shapes = new Map();
    this.drawn = [];
    this.layer = L.featureGroup().addTo(map);
    this.marker = L.polygon([], { color: "#1f2933", weight: 2, fill: false, interactive: false }).addTo(map);
    this.tip = L.tooltip({ direction: "top", offset: [0, -8] });
    this.layer.on("click", (event) => {
      L.DomEvent.stop(event);
      onChoice(event.propagatedFrom.hexagon);
    });
    this.layer.on("mousemove", (event) => {
      const text = element("span", describe(event.propagatedFrom.place));
      map.openTooltip(this.tip.setLatLng(event.latlng).setContent(text));
    });
    this.layer.on("mouseout", () => this.tip.close());
    map.on("click", () => onChoice(null));
  }

  /** Fetches the outlines that it lacks. */
  async prepare(hexagons) {
    if (this.shapes.size > MOST_OUTLINES_KEPT) this.shapes.clear();
    const lacking = hexagons.filter((hexagon) => !this.shapes.has(hexagon));
    const outlines = lacking.length ? await this.source.outlines(lacking) : [];
    lacking.forEach((hexagon, at) => {
      const shape = outlines[at] && L.polygon(outlines[at], { stroke: false, smoothFactor: 0 });
      if (shape) this.shapes.set(hexagon, Object.assign(shape, { hexagon }));
    });
  }

  /** Moves a shape by whole turns of the earth, to where it is nearest to a longitude. */
  static bringNear(shape, lng) {
    const turns = Math.round((lng - shape.getBounds().getCenter().lng) / 360);
    if (turns) shape.setLatLngs(shape.getLatLngs()[0].map((corner) => [corner.lat, corner.lng + 360 * turns]));
    return shape;
  }

  shapeOf(hexagon) {
    return Hexagons.bringNear(this.shapes.get(hexagon), this.map.getCenter().lng);
  }

  centreOf(hexagon) {
    return this.shapeOf(hexagon).getBounds().getCenter();
  }

  /** They stay together across the antimeridian. */
  boundsOf(hexagons) {
    const shapes = hexagons.map((hexagon) => this.shapes.get(hexagon));
    const lng = shapes[0].getBounds().getCenter().lng;
    return shapes.reduce((all, shape) => all.extend(Hexagons.bringNear(shape, lng).getBounds()), L.latLngBounds([]));
  }

  draw(places, scale, fillOpacity) {
    const before = new Set(this.layer.getLayers());
    this.drawn = places;
    for (const place of places) {
      const shape = Object.assign(this.shapeOf(place.hexagon), { place });
      shape.setStyle({ fillColor: scale.colourOf(place.values), fillOpacity });
      if (!before.delete(shape)) this.layer.addLayer(shape);
    }
    before.forEach((shape) => this.layer.removeLayer(shape));
    this.tip.close();
  }

  mark(hexagon) {
    this.marker.setLatLngs(hexagon ? this.shapeOf(hexagon).getLatLngs() : []).bringToFront();
  }

  /** The one in the middle of the map, if any is drawn there. */
  inTheMiddle() {
    const middle = this.map.getCenter();
    const distance = (hexagon) => middle.distanceTo(this.centreOf(hexagon));
    const near = this.drawn.map((place) => place.hexagon).filter((each) => this.shapeOf(each).getBounds().contains(middle));
    return near.sort((a, b) => distance(a) - distance(b))[0] ?? null;
  }
}

// Loads what the choices ask for, and draws it.

const WORLD = L.latLngBounds([-90, -180], [90, 180]);

// From the whole world, each step finds finer hexagons to close in on.
const MOST_STEPS_TO_FIT = 4;

class Screen {
  constructor(source, map, onChoice) {
    Object.assign(this, { source, map, onChoice });
    const describe = ({ values }) => valueFacts(values, this.frame.marks, 3).map((fact) => fact.join(": ")).join("\n");
    this.hexagons = new Hexagons(map, source, { onChoice, describe });
    this.kept = {};
  }

  /** Reads a part again only if one of the things that it depends on has changed. */
  async part(name, dependsOn, read) {
    const key = JSON.stringify(dependsOn);
    if (this.kept[name]?.key !== key) this.kept[name] = { value: await read(), key };
    return this.kept[name].value;
  }

  /** So that the next drawing reads them again. */
  forgetValues() {
    this.kept = { scale: this.kept.scale };
  }

  /** Moves the map to the hexagons that have a colour. Returns whether there are any. */
  async fit(minute) {
    const feature = new Feature(this.source.about, picks());
    let [bounds, note] = [WORLD, undefined];
    for (let step = 0; step < MOST_STEPS_TO_FIT; step++) {
      const frame = await feature.frame(this.source, minute, bounds);
      if (!frame.places.length || frame.note === note) return step > 0;
      const scale = new Scale(ui.show.value, feature, []);
      const coloured = frame.places.filter(({ values }) => scale.colourOf(values));
      const hexagons = (coloured.length ? coloured : frame.places).map((place) => place.hexagon);
      await this.hexagons.prepare(hexagons);
      this.map.fitBounds(this.hexagons.boundsOf(hexagons), { padding: [20, 20], maxZoom: 16, animate: false });
      [bounds, note] = [this.map.getBounds(), frame.note];
    }
    return true;
  }

  async draw(minute, hexagon) {
    const { source, hexagons } = this;
    const [chosen, bounds] = [picks(), this.map.getBounds()];
    const feature = new Feature(source.about, chosen);
    const area = source instanceof LiveSource ? bounds.toBBoxString() : "";
    const read = (each) => feature.frame(source, each, bounds);
    const frame = await this.part("frame", [chosen, area, minute], () => read(minute));
    if (this.kept.scale?.value.isGuess) delete this.kept.scale;
    const scale = await this.part("scale", [chosen, area], async () => {
      const frames = await Promise.all(source.samples(minute).map((each) => (each === minute ? frame : read(each))));
      return new Scale(chosen.show, feature, frames.flatMap(({ places }) => places.map((place) => place.values)));
    });
    const coloured = frame.places.filter(({ values }) => scale.colourOf(values));
    await hexagons.prepare([...coloured.map((place) => place.hexagon), ...(hexagon ? [hexagon] : [])]);

    this.frame = frame;
    hexagons.draw(coloured, scale, ui.base.checked ? 0.6 : 1);
    scale.drawLegend();
    drawRanking(hexagons, scale, this.onChoice);
    this.drawClock(scale);
    await this.drawChosen(hexagons.shapes.has(hexagon) ? hexagon : null, feature);
  }

  drawClock(scale) {
    const { minute, marks, note } = this.frame;
    const shown = scale.isComparison ? ["demand", "supply"] : [scale.shown];
    const matters = ([side, mark]) => mark === "stale" || (mark && shown.includes(side));
    ui.clock.textContent = `${showTime(minute)} UTC`;
    ui.marks.textContent = Object.entries(marks).filter(matters).map((pair) => pair.join(" ")).join(", ");
    ui.note.textContent = note;
  }

  async drawChosen(hexagon, feature) {
    this.hexagons.mark(hexagon);
    if (hexagon) {
      const { source, frame } = this;
      const minutes = source.timeline.pageWith(frame.minute);
      const dependsOn = [feature.name, feature.products, hexagon, minutes];
      const history = await this.part("history", dependsOn, () => feature.history(source, hexagon, minutes));
      drawDetails(source.about, hexagon, this.hexagons.centreOf(hexagon), history, frame.minute);
    }
    ui.details.hidden = !hexagon;
  }
}

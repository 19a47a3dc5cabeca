// The controls, and following the stream.

const MILLISECONDS_PER_FRAME = 400;
const MILLISECONDS_BETWEEN_NEWS = 4000;

const packed = JSON.parse(ui.data.textContent);
const source = packed ? new FileSource(packed) : new LiveSource();
const isLive = !packed;

const map = L.map(ui.map, { preferCanvas: true, zoomSnap: 0.25, minZoom: 1, maxZoom: 19 }).setView([20, 0], 1);
const baseMap = L.tileLayer("https://tile.openstreetmap.org/{z}/{x}/{y}.png", {
  attribution: '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors',
  maxZoom: 19,
});
const screen = new Screen(source, map, choose);

/** Without a minute, it follows the newest. Without a place, it looks for one. */
const view = { minute: null, hexagon: null, hasPlace: false };
const troubles = { news: "", drawing: "" };
let drawing, isOutdated, player, opener;

const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
const choicesOffered = () => JSON.stringify({ ...source.about, busiestProduct: null });
const shownMinute = () => source.timeline.moved(view.minute ?? source.newest, 0);

/** Puts a failure on the page, until the same kind of work succeeds. */
async function attempt(kind, work) {
  try {
    await work();
    troubles[kind] = "";
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    troubles[kind] = error.message;
  }
  ui.feed.textContent = troubles.news || [troubles.drawing, ...(source.remarks ?? [])].join("\n").trim();
}

function setControls() {
  const [minute, page] = [shownMinute(), source.timeline.pageWith(shownMinute())];
  ui.time.max = page.length - 1;
  ui.time.value = page.indexOf(minute);
  ui.time.ariaValueText = showTime(minute);
  if (document.activeElement !== ui.jump) ui.jump.value = isoTime(minute);
  ui.follow.ariaPressed = view.minute === null;
}

async function drawUntilCurrent() {
  while (isOutdated) {
    await attempt("drawing", async () => {
      isOutdated = false;
      view.hasPlace ||= await screen.fit(shownMinute());
      await screen.draw(shownMinute(), view.hexagon);
    });
  }
}

/** One drawing runs at a time, and the choices made meanwhile come to one more. */
async function refresh() {
  if (!source.timeline?.length) return;
  setControls();
  if (view.hasPlace) writeAddress(view, map);
  [isOutdated, document.body.ariaBusy] = [true, "true"];
  await (drawing ??= drawUntilCurrent().finally(() => (drawing = undefined)));
  if (view.hasPlace) writeAddress(view, map);
  document.body.ariaBusy = "false";
}

async function choose(hexagon) {
  const hadFocus = ui.details.contains(document.activeElement);
  if (hexagon && !hadFocus) opener = document.activeElement;
  if (!hexagon && hadFocus) (opener?.isConnected ? opener : ui.map).focus();
  view.hexagon = hexagon;
  await refresh();
  if (!hexagon) return;
  ui.details.focus({ preventScroll: true });
  ui.panel.scrollTop = 0;
}

function pause() {
  [player, ui.play.textContent] = [undefined, "Play"];
}

async function play() {
  const own = (player = {});
  ui.play.textContent = "Pause";
  while (player === own && source.timeline?.length) {
    view.minute = source.timeline.after(shownMinute());
    await Promise.all([refresh(), sleep(MILLISECONDS_PER_FRAME)]);
  }
}

function goTo(minute) {
  pause();
  view.minute = minute;
  return refresh();
}

function followAddress() {
  const { minute, hexagon, at } = readAddress();
  Object.assign(view, { hexagon, minute, hasPlace: Boolean(at) });
  if (at) map.setView(at.slice(0, 2), at[2], { animate: false });
  return goTo(minute);
}

/** The schema may gain products or features. The address keeps the choices meanwhile. */
async function readNews() {
  const [about, newest, length] = [choicesOffered(), source.newest, source.timeline?.length];
  await attempt("news", () => source.update());
  if (troubles.news || !source.timeline.length) document.body.ariaBusy = "false";
  if (troubles.news) return;
  // A stream's tables commit one by one, so the newest minute may be marked for a moment.
  const isMarked = view.minute === null && ui.marks.textContent;
  if (choicesOffered() !== about) {
    fillPickers(source.about);
    screen.forgetValues();
    followAddress();
  } else if (source.newest !== newest || source.timeline.length !== length || troubles.drawing || isMarked) {
    if (isMarked) screen.forgetValues();
    refresh();
  }
}

const ifTimed = (action) => () => source.timeline?.length && action();

PICKERS.forEach((name) => (ui[name].onchange = refresh));
ui.play.onclick = () => (player ? pause() : play());
ui.time.onpointerdown = pause;
ui.time.oninput = ifTimed(() => goTo(source.timeline.pageWith(shownMinute())[ui.time.value]));
ui.earlier.onclick = ifTimed(() => goTo(source.timeline.moved(shownMinute(), -MINUTES_ON_SLIDER)));
ui.later.onclick = ifTimed(() => goTo(source.timeline.moved(shownMinute(), MINUTES_ON_SLIDER)));
ui.jump.onchange = () => ui.jump.value && goTo(readTime(ui.jump.value));
ui.follow.onclick = () => goTo(null);
ui.close.onclick = () => choose(null);
ui.copy.onclick = copyHexagon;
ui.base.onchange = () => {
  if (ui.base.checked) map.addLayer(baseMap);
  else map.removeLayer(baseMap);
  refresh();
};
ui.map.addEventListener("keydown", (event) => {
  if (event.target === ui.map && event.key === "Enter") choose(screen.hexagons.inTheMiddle());
});
addEventListener("keydown", (event) => event.key === "Escape" && view.hexagon && choose(null));
addEventListener("hashchange", () => source.about && followAddress());
new ResizeObserver(() => map.invalidateSize()).observe(ui.map);
map.addControl(L.control.scale({ imperial: false })).on("moveend", () => view.hasPlace && refresh());
map.on("dragend", () => (view.hasPlace = true));
document.body.classList.toggle("live", isLive);

if (isLive) {
  for (;;) {
    if (!document.hidden) await readNews();
    await sleep(MILLISECONDS_BETWEEN_NEWS);
  }
} else {
  fillPickers(source.about);
  await followAddress();
}

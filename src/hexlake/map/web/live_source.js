// Asks `hexlake serve` for what is on screen. routes.py answers.

const MINUTES_ON_SLIDER = 60;
const SECONDS_FOR_ANSWER = 60;

/** A failure whose message is meant for the page. */
class Trouble extends Error {}

let asking;

function askForToken() {
  asking ??= new Promise((done) => {
    ui.login.onclose = () => {
      sessionStorage.token = ui.token.value;
      [ui.token.value, asking] = ["", undefined];
      done();
    };
    ui.login.showModal();
  });
  return asking;
}

async function ask(path, question = {}) {
  let response, answer;
  try {
    response = await fetch(`map/${path}`, {
      method: "POST",
      headers: sessionStorage.token ? { Authorization: `Bearer ${sessionStorage.token}` } : {},
      body: JSON.stringify(question),
      signal: AbortSignal.timeout(1000 * SECONDS_FOR_ANSWER),
    });
    answer = await response.json();
  } catch {
    throw new Trouble("The server is unreachable, so this map is not up to date.");
  }
  if (response.status === 401) {
    await askForToken();
    return ask(path, question);
  }
  if (!response.ok) throw new Trouble(answer.error);
  return answer;
}

class LiveSource {
  /** Learns the newest minute, and how the feed is doing. */
  async update() {
    const { about, spans, newest, remarks } = await ask("news");
    Object.assign(this, { about, newest, remarks, timeline: new Timeline(spans, MINUTES_ON_SLIDER) });
  }

  frame({ name, products }, minute, bounds) {
    const wide = bounds.pad(0.05);
    const [south, north] = [Math.max(-90, wide.getSouth()), Math.min(90, wide.getNorth())];
    const isRound = wide.getEast() - wide.getWest() >= 360;
    const [west, east] = isRound ? [-180, 180] : [wide.getSouthWest().wrap().lng, wide.getNorthEast().wrap().lng];
    return ask("frame", { name, products, minute, box: { west, south, east, north } });
  }

  history({ name, products }, hexagon, minutes) {
    return ask("history", { name, products, hexagon, minutes });
  }

  outlines(hexagons) {
    return ask("outlines", { hexagons });
  }

  samples(minute) {
    return [minute];
  }
}

// Numbers, times and places as people read them. Users' text is only ever set as text, never as HTML.

const ui = Object.fromEntries([...document.querySelectorAll("[id]")].map((each) => [each.id, each]));

function element(name, ...content) {
  const made = document.createElement(name);
  made.append(...content);
  return made;
}

function showNumber(value, digits = 3) {
  return value.toLocaleString("en", { maximumSignificantDigits: digits });
}

/** All times are in minutes since 1970. */
function isoTime(minute) {
  return new Date(60000 * minute).toISOString().slice(0, 16);
}

/** Null for a text that is no time. */
function readTime(text) {
  const minute = Math.floor(Date.parse(`${text}Z`) / 60000);
  return Number.isNaN(minute) ? null : minute;
}

function showTime(minute) {
  return isoTime(minute).replace("T", " ");
}

function showPlace(place, decimals) {
  const { lat, lng } = place.wrap();
  return `${lat.toFixed(decimals)}, ${lng.toFixed(decimals)}`;
}

function statisticName([measure, statistic]) {
  return measure ? `${statistic === "sum" ? "Sum" : "Mean"} of ${measure}` : "Count";
}

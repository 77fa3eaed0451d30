"use strict";
// What the other scripts share: the data, making elements, and numbers in the summary's form.
const data = JSON.parse(document.getElementById("data").textContent);

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addHint(parent, text) {
  return add(parent, "p", {className: "hint", textContent: text});
}

function show(id) {
  return Object.assign(document.getElementById(id), {hidden: false});
}

const total = (values) => values.reduce((sum, value) => sum + value, 0);
const largest = (values) => values.reduce((most, value) => Math.max(most, value), -Infinity);
const smallest = (values) => values.reduce((least, value) => Math.min(least, value), Infinity);
const upTo = (count) => Array.from({length: count}, (_, at) => at);

const nextPrefix = 999.95;
const fourDigits = (value) => value.toFixed([1, 10, 100].filter((scale) => value < nextPrefix / scale).length);
const trimmed = (text) => text.replace(/^(-?\d+)(\.\d*[1-9])?\.?0*(?=$|[ %])/, "$1$2");
const percent = (part, whole = 1) => `${(100 * part / whole).toFixed(1)}%`;

function seconds(value) {
  const [scale, unit] = [[1, "s"], [1e3, "ms"], [1e6, "us"]].find(([each]) => value * each * 1e3 >= nextPrefix) || [];
  return unit ? `${fourDigits(value * scale)} ${unit}` : value ? `${Math.round(value * 1e9)} ns` : "0 s";
}

function prefixed(amount, unit) {
  const power = upTo(7).find((each) => amount / 1000 ** each < nextPrefix) ?? 6;
  return `${power ? fourDigits(amount / 1000 ** power) : number(amount)} ${" kMGTPE"[power].trim()}${unit}`.trim();
}

function number(value) {
  if (value < 0) return `-${number(-value)}`;
  if (value >= 1e21) return String(Number(value.toPrecision(4)));
  if (value >= 1e8) return prefixed(value, "");
  return value < 1 ? String(Number(value.toPrecision(4))) : trimmed(fourDigits(value));
}

function memory(bytes) {
  const power = upTo(6).find((each) => bytes < 1024 ** (each + 1)) ?? 5;
  return `${number(bytes / 1024 ** power)} ${["", "Ki", "Mi", "Gi", "Ti", "Pi"][power]}B`;
}

// Names the ranks of a band, of which the last may be narrower.
function bandName(band, width, ranks) {
  const [first, last] = [band * width, Math.min((band + 1) * width, ranks) - 1];
  return first < last ? `ranks ${first}-${last}` : `rank ${first}`;
}

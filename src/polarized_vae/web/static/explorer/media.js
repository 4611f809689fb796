// Outputs and examples of any medium, as elements.

import { button, html, put, svg } from "./dom.js";
import { model } from "./served.js";
import { ask } from "./server.js";

const BARS = 32;

function bars(path) {
  return svg("svg", { viewBox: "0 -1 1 2", preserveAspectRatio: "none", "aria-hidden": "true" }, svg("path", { d: path }));
}

/** One bar for each [low, high], all scaled to the largest. */
function barPath(spans) {
  const largest = spans.flat().reduce((most, value) => Math.max(most, Math.abs(value)), 1e-9);
  const step = 1 / spans.length;
  const bar = ([low, high], at) => `M${(at + 0.15) * step} ${-low / largest + 0.02}h${0.7 * step}V${-high / largest - 0.02}h${-0.7 * step}z`;
  return spans.map(bar).join("");
}

async function waveform(uri) {
  const bytes = Uint8Array.from(atob(uri.split(",")[1]), (character) => character.charCodeAt(0));
  const samples = (await new OfflineAudioContext(1, 1, 16000).decodeAudioData(bytes.buffer)).getChannelData(0);
  const peaks = Array(BARS).fill(0);
  samples.forEach((sample, at) => {
    const bar = Math.floor((at * BARS) / samples.length);
    peaks[bar] = Math.max(peaks[bar], Math.abs(sample));
  });
  return bars(barPath(peaks.map((peak) => [-peak, peak])));
}

function player(uri, label) {
  const showState = () => control.setAttribute("aria-pressed", !audio.paused);
  const audio = html("audio", { src: uri, preload: "none", onplay: showState, onpause: showState });
  const control = button("", () => (audio.paused ? audio.play() : audio.pause()), { "aria-label": `Play ${label}` });
  showState();
  waveform(uri).then((picture) => put(control, picture));
  return html("span", { class: "tile sound" }, control, audio);
}

export function show(output, label) {
  if (model.medium === "text") return html("p", { class: "sentence", dir: "auto" }, output);
  if (model.medium === "images") return html("img", { class: "tile", src: output, alt: label });
  if (model.medium === "audio") return player(output, label);
  const picture = bars(barPath(output.map((value) => [Math.min(value, 0), Math.max(value, 0)])));
  return html("span", { class: "tile", role: "img", "aria-label": label }, picture);
}

export async function showExample(position, signal) {
  const { output } = await ask(`data/${position}/content`, null, signal);
  return show(output, `example ${position}`);
}

export const download = (output) =>
  html("a", Array.isArray(output)
    ? { href: `data:application/json,${JSON.stringify(output)}`, download: "output.json" }
    : { href: output, download: "output" }, "Download");

// What the user typed, as the API takes it. A fault is reported under the name of its box on the screen.

import { data, model, ofText } from "./served.js";

const CANDIDATES = 5;

const counted = (number) => number.toLocaleString("en");

export const exemplarBox = (subspace) => `Exemplar for ${subspace}`;

export function position(written, box) {
  if (/^\d+$/.test(written) && Number(written) < data.total) return Number(written);
  throw new Error(`“${box}” has ${written.slice(0, 20)}, which is no position. Give a whole number from 0 to ${data.total - 1}.`);
}

/** A text, or a position in the data. */
export function given(written, box) {
  if (!ofText) return position(written.trim(), box);
  const length = [...written].length, limit = model.limits.characters;
  if (length <= limit) return written;
  throw new Error(`“${box}” has ${counted(length)} characters, and the limit is ${counted(limit)}. Give a part at a time.`);
}

/** Positions, and ranges such as 1-5, between commas or spaces. */
export function positions(written, box) {
  return written.replace(/\s*[-–]\s*/g, "-").split(/[\s,]+/).filter(Boolean).flatMap((part) => {
    const [first, last = first] = (/^\d+-\d+$/.test(part) ? part.split("-") : [part]).map((end) => position(end, box));
    return Array.from({ length: Math.abs(last - first) + 1 }, (_, step) => first + step * Math.sign(last - first));
  });
}

/** How many candidates to ask for: fewer of a long text, to stay within the words that one request may write. */
export function candidateCount(texts) {
  const words = Math.max(1, ...texts.map((text) => text.match(/\p{Script=Latin}+|\S/gu)?.length ?? 0));
  return Math.max(1, Math.min(CANDIDATES, Math.floor(model.limits.words_written / words)));
}

/** For a request's `catch`. The server counts examples from 1, and `boxes` names them in that order. */
export const naming = (boxes, ofExemplar = exemplarBox) => (error) => {
  const named = (_, number, subspace) => `“${subspace ? ofExemplar(subspace) : boxes[number - 1]}” `;
  error.message = error.message.replace(/^Example (\d+) (?:has an exemplar for '(.+?)' that )?/, named);
  throw error;
};

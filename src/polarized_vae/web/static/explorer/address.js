// All state lives after the # of the address, so a result can be shared.

const PAUSE = 500; // milliseconds between writes. Safari throws after 100 in half a minute.

let seen, state, timer, unwritten = false;

/** The state is held here until it is written, unless the browser has gone to another address. */
function current() {
  if (location.hash !== seen) [seen, state, unwritten] = [location.hash, new URLSearchParams(location.hash.slice(1)), false];
  return state;
}

function changed(changes) {
  const copy = new URLSearchParams(current());
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) copy.delete(key);
    else copy.set(key, value);
  }
  return copy;
}

export function flush() {
  current();
  if (!unwritten) return;
  history.replaceState(null, "", `#${state}`);
  [seen, unwritten] = [location.hash, false];
}

function writeSoon() {
  if (timer || !unwritten) return;
  flush();
  timer = setTimeout(() => ((timer = null), writeSoon()), PAUSE);
}

export const get = (key) => current().get(key);

/** A null removes its key. */
export function set(changes) {
  [state, unwritten] = [changed(changes), true];
  writeSoon();
}

/** The address with these keys changed. Going back from there returns to the present state. */
export function linkTo(changes) {
  flush();
  return `#${changed(changes)}`;
}

export const go = (changes) => location.assign(linkTo(changes));

/** The number under a key, or `usual` if there is none from 0 to `most`. */
export function number(key, most, usual) {
  const value = parseFloat(get(key));
  return value >= 0 && value <= most ? value : usual;
}

addEventListener("blur", flush); // the user may be about to copy the address

// All state lives after the # of the address, so a result can be shared.

const read = () => new URLSearchParams(location.hash.slice(1));

/** The address with these keys changed. A null removes its key. */
export function linkTo(changes) {
  const state = read();
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) state.delete(key);
    else state.set(key, value);
  }
  return `#${state}`;
}

export const get = (key) => read().get(key);
export const set = (changes) => history.replaceState(null, "", linkTo(changes));
export const go = (changes) => location.assign(linkTo(changes));

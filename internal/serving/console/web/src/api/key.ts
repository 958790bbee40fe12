const name = "orderd.key";

/** All tabs share localStorage, so each holds on to its own key, and never takes up one that another has put there. */
let ownKey = sessionStorage.getItem(name) ?? localStorage.getItem(name);

const placesOfOwnKey = () => [sessionStorage, localStorage].filter((place) => place.getItem(name) === ownKey);

/**
 * The API key that the user signed in with. It lasts as long as the tab or, if they
 * asked to stay signed in, until some tab signs out or stays signed in with another.
 */
export function storedKey(): string | null {
  if (placesOfOwnKey().length === 0) ownKey = null;
  return ownKey;
}

export function storeKey(key: string, stay: boolean) {
  forgetKey();
  (stay ? localStorage : sessionStorage).setItem(name, key);
  ownKey = key;
}

export function forgetKey() {
  for (const place of placesOfOwnKey()) place.removeItem(name);
  ownKey = null;
}

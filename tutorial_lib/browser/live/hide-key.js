// Takes a key out of what a server said, before Python sees it.

/** Anything very short, or one plain word, as people type for a server that checks no key. */
const PLACEHOLDER = /^(.{1,7}|[a-z]{1,12})$/;

/**
 * Whether this is a key such as "x" or "anything", which a reply may well hold by chance.
 * @param {string} key
 */
export function isPlaceholder(key) {
  return PLACEHOLDER.test(key);
}

/**
 * Only a whole key is replaced. If parts were, a cell could have the server repeat its guesses,
 * and learn the key one character at a time from which of them come back hidden.
 * @param {string} text
 * @param {string} key Printable ASCII.
 */
export function withoutKey(text, key) {
  if (!key) return text;
  const anywhere = [...key].map(waysToWrite).join("");
  const asAWord = `(?<![a-z0-9])${anywhere}(?![a-z0-9])`;
  return text.replace(new RegExp(isPlaceholder(key) ? asAWord : anywhere, "gi"), "[key]");
}

/**
 * A pattern for one character: as itself, or as JSON, a URL or HTML would escape it.
 * @param {string} character
 */
function waysToWrite(character) {
  const code = character.charCodeAt(0);
  const hex = code.toString(16);
  const itself = /\w/.test(character) ? character : `\\\\{0,3}\\x${hex}`;
  return `(?:${itself}|\\\\{1,2}u00${hex}|%${hex}|&#x${hex};|&#${code};)`;
}

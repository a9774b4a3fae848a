// The little of a browser that the store needs: storage, events and somewhere to put a warning.
import * as store from "../../../tutorial_lib/browser/page/store.js";

/** Replace the globals with empty ones. `room` is how many more writes storage will accept. */
function resetBrowser() {
  const browser = { room: Number.POSITIVE_INFINITY, warnings: [] };
  const methods = {
    getItem: (key) => localStorage[key] ?? null,
    removeItem: (key) => delete localStorage[key],
    setItem(key, value) {
      if (browser.room <= 0) throw new DOMException("No room", "QuotaExceededError");
      browser.room -= 1;
      localStorage[key] = value;
    },
  };
  Object.defineProperty(globalThis, "localStorage", {
    value: Object.create(methods),
    configurable: true,
  });
  const events = new EventTarget();
  globalThis.addEventListener = events.addEventListener.bind(events);
  browser.fire = (type, fields) => events.dispatchEvent(Object.assign(new Event(type), fields));
  globalThis.document = {
    querySelector: () => browser.warnings[0],
    body: { append: (warning) => browser.warnings.push(warning) },
    createElement: () => ({
      children: [],
      remove: () => browser.warnings.pop(),
      append(...children) {
        this.children.push(...children);
      },
    }),
  };
  return browser;
}

/** Start again with a browser that holds only these entries. */
export function browserWith(entries = []) {
  const browser = resetBrowser();
  store.erase();
  for (const [key, entry] of entries) store.write(key, entry);
  return browser;
}

export { store };

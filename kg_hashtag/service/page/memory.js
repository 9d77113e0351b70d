// What the page keeps in the browser. Each collection has its own address, and so its own keys.

function memory(...storages) {
  const key = (name) => `kg-hashtag ${location.pathname} ${name}`;
  // A browser that forbids storage, or has none left, throws. The page then only forgets.
  const withEach = (use) =>
    storages.map((storage) => {
      try {
        return use(window[storage]);
      } catch {
        return null;
      }
    });
  const read = (name) =>
    withEach((storage) => storage.getItem(key(name))).find((kept) => kept !== null) ?? null;
  // Each is read once, so that another tab cannot change what this one shows.
  const known = new Map();
  return {
    get(name) {
      if (!known.has(name)) known.set(name, read(name));
      return known.get(name);
    },
    set(name, value) {
      known.set(name, value);
      withEach((storage) => storage.setItem(key(name), value));
    },
  };
}

/** Until the tab is closed. */
export const ofTab = memory("sessionStorage");

/** Each tab gets its own value back, and a new tab the latest of any. */
export const lasting = memory("sessionStorage", "localStorage");

// The address names the view and the open hashtag, so that Back, a reload and links all work.

const links = [...document.querySelectorAll("nav a")];
const viewOf = (link) => new URL(link.href).searchParams.get("view") ?? "write";

/** Its event "moved" follows each change of the address. */
export const address = new EventTarget();

export function place() {
  const query = new URLSearchParams(location.search);
  const view = links.map(viewOf).find((name) => name === query.get("view")) ?? "write";
  return { view, tag: query.get("tag") || null };
}

/** Change the `view`, the `tag`, or both. */
export function go(changes) {
  const [from, to] = [place(), { ...place(), ...changes }];
  if (from.view === to.view && from.tag === to.tag) return;
  const query = new URLSearchParams({
    ...(to.view !== "write" && { view: to.view }),
    ...(to.tag && { tag: to.tag }),
  });
  history.pushState(null, "", query.size ? `?${query}` : location.pathname);
  arrive();
}

function arrive() {
  const { view } = place();
  for (const part of document.querySelectorAll("[data-view]"))
    part.hidden = !part.dataset.view.split(" ").includes(view);
  for (const link of links) link.ariaCurrent = viewOf(link) === view ? "page" : null;
  address.dispatchEvent(new Event("moved"));
}

for (const link of links) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // For another tab or window.
    event.preventDefault();
    go({ view: viewOf(link), tag: null });
  };
}
addEventListener("popstate", arrive);
arrive();

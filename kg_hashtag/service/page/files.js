// The loaded files, and removing one.

import { post, tell } from "./api.js";
import { confirmed, notify } from "./dialogs.js";
import { action, byId, counted, element, refill, say } from "./dom.js";

export function showFiles({ posts, sources }) {
  const files = Object.entries(sources);
  refill(byId("files-list"), files.map(row));
  const without = posts ? "None of the posts came from a file." : "No file is loaded yet.";
  say(byId("files-note"), files.length ? "" : without);
}

function row([name, posts]) {
  return element(
    "li",
    {},
    element("bdi", {}, name),
    element("small", {}, counted(posts, "post")),
    action("Remove", name, () => remove(name, posts)),
  );
}

async function remove(name, posts) {
  say(byId("remove-name"), name);
  say(byId("remove-posts"), counted(posts, "post"));
  if (!(await confirmed(byId("remove")))) return;
  notify(`Removing ${name}…`);
  try {
    const { forgotten, kept } = await post("forget", { source: name });
    const others = kept ? ` Kept ${counted(kept, "post")} that also came another way.` : "";
    notify(`Removed ${name} and ${counted(forgotten, "post")}.${others}`);
  } catch (error) {
    notify(error);
  }
  tell("changed");
}

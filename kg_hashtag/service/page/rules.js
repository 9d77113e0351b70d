// Blocking and merging hashtags. Undo puts back just what a change altered.

import { get, newestOnly, post, tell } from "./api.js";
import { confirmed, notify } from "./dialogs.js";
import { action, byId, element, hashtag, option, refill, say, withoutHash } from "./dom.js";

const mergeDialog = byId("merge");
const targetField = mergeDialog.querySelector("input");

export const block = (...tags) => changeBlocks("block", tags, `Blocked #${tags.join(", #")}.`);
const unblock = (tag) => changeBlocks("unblock", [tag], `Unblocked #${tag}.`);
const unmerge = (tag) => changeAliases("unalias", { tag }, `#${tag} counts for itself again.`);

export async function merge(tag) {
  byId("merge-tag").replaceChildren(hashtag(tag));
  targetField.value = "";
  offerTargets(tag);
  targetField.oninput = () => offerTargets(tag);
  if (!(await confirmed(mergeDialog))) return;
  const target = withoutHash(targetField.value);
  notify(`Merging #${tag}…`);
  changeAliases("alias", { tag, target }, `#${tag} now counts as #${target}.`);
}

const offerTargets = newestOnly(
  100,
  async (signal, merged) => {
    const found = await post("complete", { prefix: withoutHash(targetField.value), k: 20 }, signal);
    const others = found.filter(({ tag }) => tag !== merged).map(({ tag }) => option(tag));
    refill(byId("merge-targets"), others);
  },
  console.warn, // The hashtag can still be typed.
);

const changeBlocks = (verb, tags, done) =>
  change(done, async () => {
    const [before, after] = [await get("blocks"), await post(verb, { tags })];
    const [from, to, opposite] =
      verb === "block" ? [before, after, "unblock"] : [after, before, "block"];
    const altered = to.filter((entry) => !from.includes(entry));
    return altered.length ? () => post(opposite, { tags: altered }) : undefined;
  });

const changeAliases = (verb, body, done) =>
  change(done, async () => {
    const before = new Map(Object.entries(await get("aliases")));
    const after = new Map(Object.entries(await post(verb, body)));
    const tag = [...before.keys(), ...after.keys()].find((it) => before.get(it) !== after.get(it));
    const target = before.get(tag);
    return tag && (() => (target ? post("alias", { tag, target }) : post("unalias", { tag })));
  });

/** `write` resolves to the write that undoes it, if there is anything to undo. */
async function change(done, write) {
  try {
    const reverse = await write();
    notify(done, reverse && (() => change("Undone.", async () => void (await reverse()))));
    tell("changed");
  } catch (error) {
    notify(error);
  }
}

export const showRules = newestOnly(
  0,
  async (signal) => {
    const [blocks, aliases] = await Promise.all(
      ["blocks", "aliases"].map((verb) => get(verb, {}, signal)),
    );
    const row = (button, ...words) => element("li", {}, element("span", {}, ...words), button);
    const blocked = (tag) =>
      row(
        action("Unblock", `#${tag}`, () => unblock(tag)),
        hashtag(tag),
      );
    const merged = ([tag, target]) =>
      row(
        action("Unmerge", `#${tag}`, () => unmerge(tag)),
        ...[hashtag(tag), " counts as ", hashtag(target)],
      );
    const merges = Object.entries(aliases);
    refill(byId("blocks"), blocks.map(blocked));
    refill(byId("merges"), merges.map(merged));
    say(byId("blocks-note"), blocks.length ? "" : "Nothing is blocked.");
    say(byId("merges-note"), merges.length ? "" : "Merge a misspelling into the hashtag it means.");
  },
  (error) => say(byId("blocks-note"), error),
  byId("blocked"),
);

byId("block-form").onsubmit = (event) => {
  event.preventDefault();
  // Several, as the command takes them. Otherwise "#a #b" would be one entry that blocks neither.
  const tags = event.target.elements.tag.value
    .split(/[\s,]+/)
    .map(withoutHash)
    .filter(Boolean);
  event.target.reset();
  if (tags.length) block(...tags);
};

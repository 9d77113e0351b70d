// The room left on the platform, and adding a hashtag only where it fits.

import { go } from "./address.js";
import { newestOnly, post, service } from "./api.js";
import { notify } from "./dialogs.js";
import { announce, byId, counted, element, percent, say } from "./dom.js";
import { draft, hasHashtag, replace } from "./editor.js";
import { options, question } from "./options.js";

const meter = byId("room");

/** The service's count of the text and the hashtags; null without a platform. */
export function measure(text, tags, signal) {
  const { platform } = question();
  return platform && post("room", { text: text.toWellFormed(), platform, tags }, signal);
}

/** Why a measured hashtag cannot be added with this many spaces; nothing if it can. */
export function objection(room, tag, spaces) {
  if (!room) return undefined;
  const { platform, left, hashtags_left, lengths } = room;
  const excess = lengths[tag] + spaces - left;
  if (lengths[tag] === null) return `#${tag} is not a valid hashtag on ${platform}.`;
  if (hashtags_left !== null && hashtags_left < 1) return `${platform} allows no more hashtags.`;
  if (excess > 0) return `#${tag} is ${counted(excess, "character")} too long for ${platform}.`;
  return undefined;
}

/** How many spaces must part a hashtag from the text before it. */
export const spacesAfter = (text) => (/\S$/.test(text) ? 1 : 0);

export async function addToDraft(tag) {
  let text, room;
  try {
    do room = await measure((text = draft.value), [tag]);
    while (text !== draft.value);
  } catch (error) {
    return notify(error);
  }
  const spaces = spacesAfter(text);
  const reason = hasHashtag(tag) ? `The draft has #${tag} already.` : objection(room, tag, spaces);
  if (reason) return notify(reason);
  go({ view: "write" });
  const ending = objection(room, tag, spaces + 1) ? "" : " ";
  replace(text.length, text.length, `${" ".repeat(spaces)}#${tag}${ending}`);
  announce(`Added #${tag}.`);
}

export const showRoom = newestOnly(
  40,
  async (signal) => {
    const room = await measure(draft.value, [], signal);
    if (!room) return say(meter, draft.value && "Choose a platform to see the room left");
    const { platform, limit, left, hashtags_left } = room;
    const counts = [remaining(left, "character")];
    if (hashtags_left !== null) counts.push(remaining(hashtags_left, "hashtag"));
    const words = `${counts.join(", ")} on ${platform}`;
    say(meter, left < 0 || hashtags_left < 0 ? new Error(words) : words);
    meter.prepend(element("span", { class: "ring", "--share": percent(1 - left / limit) }));
  },
  (error) => say(meter, error),
);

const remaining = (count, noun) =>
  `${counted(Math.abs(count), noun)} ${count < 0 ? "too many" : "left"}`;

for (const source of [draft, options]) source.addEventListener("input", () => showRoom());
// No count is better than one for an earlier draft.
service.addEventListener("lost", () => say(meter));

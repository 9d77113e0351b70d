// The service words its advice for the command line. Here it is made to name the page's controls.

const control = (flag) => `“${flag[0].toUpperCase()}${flag.slice(1).replaceAll("-", " ")}”`;
const choose = (give) => (give === "Give" ? "Choose" : "choose");

export const OWN_POSTS = "“Also my followers-only posts”";

const REWORDINGS = [
  [
    /(give) --day-first or --month-first/gi,
    (_, give) => `${choose(give)} “Day first” or “Month first” under “Dates”`,
  ],
  [
    /(give) --(\w+-column|encoding|format)/gi,
    (_, give, flag) => `${choose(give)} the ${control(flag)}`,
  ],
  [/Leave out --(\w+-column|format)/g, (_, flag) => `Set ${control(flag)} to automatic`],
  [/--include-restricted/g, OWN_POSTS],
  [/`kg-hashtag load FILE`/g, "“Load posts”"],
  [/Set the minimum score to 0/g, "Show “Unlikely hashtags”, under “More options”,"],
  [/blocked or excluded\./g, "blocked. “Hashtags” lists what is."],
  [/new ones are turned off/g, "“Offer” is set to “only mine”"],
  [/Unblock it to see/g, "Unblock it under “Hashtags” to see"],
  [/`stats` lists/g, "“Files” lists"],
  [/is not an alias\. See `kg-hashtag aliases`/g, "is not merged"],
  [/An alias joins/g, "A merge joins"],
  [/Unalias/g, "Unmerge"],
];

export const inPageWords = (message) =>
  REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), message);

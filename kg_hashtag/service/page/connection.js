// When the service is away, or wants a token: saying so, and carrying on afterwards.

import { health, pause, service, signIn, tell } from "./api.js";
import { byId, say } from "./dom.js";

const RETRY_MILLISECONDS = 1000;

const [lost, locked, dialog, refusal] = ["lost", "locked", "sign-in", "sign-in-note"].map(byId);
const form = dialog.querySelector("form");

service.addEventListener("lost", async () => {
  if (!lost.hidden) return;
  lost.hidden = false;
  do await pause(RETRY_MILLISECONDS);
  while (!(await health().catch(() => false)));
  lost.hidden = true;
  tell("changed");
});

// Only the first time, so that someone who closed the dialog can go on writing.
service.addEventListener("locked", () => {
  if (locked.hidden) dialog.showModal();
  locked.hidden = false;
});
locked.querySelector("button").onclick = () => dialog.showModal();

form.onsubmit = async (event) => {
  event.preventDefault();
  say(refusal);
  try {
    if (!(await signIn(form.elements.token.value.trim())))
      throw new Error("That token is wrong. Check it, and try again.");
  } catch (error) {
    say(refusal, error);
    return form.elements.token.select();
  }
  form.reset();
  dialog.close();
  locked.hidden = true;
  tell("changed");
};

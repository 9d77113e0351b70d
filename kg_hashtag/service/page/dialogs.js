// Telling what happened, with a way back, and asking before what has none.

import { byId, say } from "./dom.js";

const [toast, text, undoButton] = ["toast", "toast-text", "toast-undo"].map(byId);
let opener;

/** Show a sentence or an error. `undo` gets a button, which gets the focus. */
export function notify(note, undo = undefined) {
  if (!toast.contains(document.activeElement)) opener = document.activeElement;
  if (document.activeElement === undoButton) giveFocusBack();
  toast.hidden = false;
  say(text, note);
  undoButton.hidden = !undo;
  undoButton.onclick = undo;
  if (undo) undoButton.focus();
}

function giveFocusBack() {
  (opener.isConnected ? opener : document.querySelector("main")).focus({ preventScroll: true });
}

byId("toast-close").onclick = () => {
  giveFocusBack();
  toast.hidden = true;
};
// Once the person does something else, only a way back is worth its place.
for (const type of ["input", "click"])
  addEventListener(type, () => (toast.hidden ||= undoButton.hidden), { capture: true });

/** Resolves to whether the dialog's form was submitted. */
export function confirmed(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

for (const button of document.querySelectorAll("[data-cancel]"))
  button.onclick = () => button.closest("dialog").close();

// A double click on a control is one click. By the second, something else may lie under the
// pointer: the next suggestion, the next row's button, or a word of the draft.

const CONTROLS = "button, [role=button], [role=option]";
let beganOnControl = false;

function swallowRepeat(event) {
  if (event.detail <= 1) beganOnControl = Boolean(event.target.closest?.(CONTROLS));
  else if (beganOnControl) {
    event.preventDefault();
    event.stopPropagation();
  }
}

for (const type of ["mousedown", "click"]) addEventListener(type, swallowRepeat, { capture: true });

// The keys that turn the Walkthrough's steps. A presenter's remote sends Page Up and Page Down.

const BUTTONS = { ArrowLeft: "Back", PageUp: "Back", ArrowRight: "Next", PageDown: "Next" };
const TYPING = 'textarea, input:not([type="checkbox"], [type="radio"]), [data-testid="stPopoverBody"]';
const HAS_ARROWS = '.passage, [data-testid="stButtonGroup"]';

let tabbed = false; // after a click on a word, the arrows still turn the steps
let shown;

function pressed(event) {
  tabbed ||= event.key === "Tab";
  const name = BUTTONS[event.key];
  const button = name && document.querySelector(`.st-key-lesson-${name} button`);
  if (!button || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.target.closest(TYPING) || (tabbed && event.target.closest(HAS_ARROWS))) return;
  event.preventDefault();
  event.stopPropagation();
  button.click();
}

function pointed() {
  tabbed = false;
}

export default function ({ data }) {
  if (data !== shown) document.querySelector('[data-testid="stMain"]').scrollTo({ top: 0 });
  shown = data;
  window.addEventListener("keydown", pressed, true); // adding the same listener again does nothing
  window.addEventListener("pointerdown", pointed, true);
}

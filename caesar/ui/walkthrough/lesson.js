// The keys that turn the Walkthrough's steps. A presenter's remote sends Page Up and Page Down.

const BUTTONS = { ArrowLeft: "Back", PageUp: "Back", ArrowRight: "Next", PageDown: "Next" };
const HAS_PAGES = 'textarea, [data-testid="stPopoverBody"]';
const ONE_LINE = 'input:not([type="checkbox"], [type="radio"])';
const HAS_ARROWS = '.passage, [data-testid="stButtonGroup"]';

let tabbed = false; // after a click on a word, the arrows still turn the steps
let shown;

function pressed(event) {
  tabbed ||= event.key === "Tab";
  const name = BUTTONS[event.key];
  const button = name && document.querySelector(`.st-key-lesson-${name} button`);
  if (!button || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const within = (selector) => event.target.closest(selector);
  const arrow = event.key.startsWith("Arrow");
  if (within(HAS_PAGES) || (arrow && (within(ONE_LINE) || (tabbed && within(HAS_ARROWS))))) return;
  within(ONE_LINE)?.blur(); // which hands over what was typed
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

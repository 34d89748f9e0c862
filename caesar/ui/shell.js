// Turning the page cancels a message that is on its way, so wait for a box to hand its text over.

const NAVIGATION = '[data-testid="stTopNavLink"], [data-testid="stSidebarNavLink"]';
const IDLE = '[data-test-script-state="notRunning"]';
const POLL = 100; // milliseconds

let typed = false;

function typing() {
  typed = true;
}

async function turning(event) {
  const link = typed && event.target.closest(NAVIGATION);
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  typed = false;
  document.activeElement.blur();
  for (let idle = 0; idle < 2; idle = document.querySelector(IDLE) ? idle + 1 : 0) {
    await new Promise((resolve) => setTimeout(resolve, POLL));
  }
  link.click();
}

export default function () {
  window.addEventListener("input", typing, true); // adding the same listener again does nothing
  window.addEventListener("click", turning, true);
}

// What every page needs of the browser, so that nothing that was typed is lost.

const HAND_OVER = 150; // milliseconds for a box that is left to send its text

let tell; // sets a value that the server reads
let typed = false;
let leaving = null; // a link of the menu that waits for the server
let box = null; // the one-line box with the focus
let isUnsent = false;

function typing({ target }) {
  typed = true;
  isUnsent ||= target === box;
}

// Turning the page cancels a message that is on its way, so wait until the server has the text.
function turning(event) {
  const link = typed && event.target.closest("a[href]");
  if (!link || link.target || link.hash || link.search || link.download) return;
  if (link.origin !== location.origin || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  typed = false;
  document.activeElement.blur();
  const { stamp } = (leaving = { link, stamp: Date.now() });
  setTimeout(() => tell("leaving", stamp), HAND_OVER);
}

function focusing({ target }) {
  [box, isUnsent] = [target.matches('input[type="text"][aria-label]:not([role])') ? target : null, false];
}

function blurring({ target }) {
  setTimeout(() => box === target && target.isConnected && document.activeElement !== target && (box = null));
}

function sending({ key }) {
  if (key === "Enter") isUnsent = false;
}

// The server gives a box a new value by making a new box. Whoever was typing there carries on.
function carryOn() {
  if (!box || box.isConnected) return;
  const [draft, heir] = [isUnsent && box.value, document.querySelector(`input[aria-label="${CSS.escape(box.ariaLabel)}"]`)];
  heir?.focus({ preventScroll: true });
  if (heir && draft) {
    heir.select();
    document.execCommand("insertText", false, draft);
  }
}

const remade = new MutationObserver(carryOn);
const LISTENERS = { input: typing, click: turning, focusin: focusing, focusout: blurring, keydown: sending };

export default function ({ data, setStateValue }) {
  tell = setStateValue;
  for (const [name, listener] of Object.entries(LISTENERS)) window.addEventListener(name, listener, true);
  remade.observe(document.body, { childList: true, subtree: true }); // doing either again changes nothing
  if (leaving?.stamp === data.leaving) {
    leaving.link.click();
    leaving = null;
  }
}

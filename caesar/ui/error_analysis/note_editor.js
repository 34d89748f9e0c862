// Streamlit sends a note only when its box is left, and drops a tag that was typed without Enter.
// So that neither is lost, this presses the key: at each pause in a note, and on leaving a tag.

const PAUSE = 400; // milliseconds

let timer;

function enter(box, ctrlKey) {
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey, bubbles: true, cancelable: true }));
}

function typing({ target }) {
  if (!target.matches(".st-key-note-editor textarea")) return;
  clearTimeout(timer);
  timer = setTimeout(() => enter(target, true), PAUSE);
}

function leaving({ type, key, target }) {
  const box = document.activeElement;
  const leaves = type === "keydown" ? key === "Tab" : target !== box && !target.closest('[role="listbox"]');
  if (leaves && box.matches(".st-key-note-editor input") && box.value.trim()) enter(box, false);
}

export default function () {
  window.addEventListener("input", typing, true); // adding the same listener again does nothing
  window.addEventListener("keydown", leaving, true);
  window.addEventListener("pointerdown", leaving, true);
}

// Asks for the whole page again if the server has not answered a change. A server that has been
// restarted ignores the editor, whose fragment it does not know, until it has drawn the page.

const PATIENCE = 3000; // milliseconds

export default function ({ setTriggerValue }) {
  let before = "";
  const timer = setInterval(() => {
    const waiting = document.querySelector(".note-editor")?.dataset.waiting ?? "";
    const busy = document.querySelector('[data-test-script-state="running"]');
    if (waiting && waiting === before && !busy) setTriggerValue("unanswered", Date.now());
    before = busy ? "" : waiting;
  }, PATIENCE);
  return () => clearInterval(timer);
}

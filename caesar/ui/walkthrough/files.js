// The exercises under a step. This follows caesar/lesson/worksheet.js.

export default function ({ parentElement, data }) {
  const earlier = parentElement.querySelector(".lesson");
  if (earlier?.source === data.form) return; // keep what is open, and the caret
  earlier?.remove();
  const root = Object.assign(document.createElement("div"), { className: "lesson", source: data.form });
  root.innerHTML = `<details class="exercises"><summary>Exercises</summary>${data.form}</details>`;
  parentElement.append(root);
  const find = (selector) => document.querySelector(selector);
  const picture = () => find(find(".st-key-what-if") ? ".st-key-what-if .trial" : ".st-key-lesson-exhibit .exhibit");
  worksheet(root.querySelector(".worksheet"), data.blank, () => [find(".subject"), picture()]);
}

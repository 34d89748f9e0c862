// The exercises. Every key press is saved in the browser, and the file to hand in is made there.

const STORE = "caesar-exercises";
const FORMAT = 1;

function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORE));
  } catch {
    return null; // saving will fail too, and says so
  }
}

// `blank` is the empty file to hand in. `shown()` gives the elements to attach: what the picture
// is of, and then the picture.
function worksheet(form, blank, shown) {
  const fresh = () => ({ version: FORMAT, name: "", answers: {} });
  const exercises = [...form.querySelectorAll("[data-exercise]")];
  const answerTo = (element) => (work.answers[element.closest("[data-exercise]").dataset.exercise] ??= { text: "", attached: [] });
  const [name, problem] = ["input", "[role=alert]"].map((selector) => form.querySelector(selector));
  const say = (text) => Object.assign(problem, { textContent: text, hidden: !text });
  let work = stored() ?? fresh();

  function draw() {
    if (name.value !== work.name) name.value = work.name;
    for (const exercise of exercises) {
      const { text, attached } = answerTo(exercise);
      const box = exercise.querySelector("textarea");
      if (box.value !== text) box.value = text;
      const done = [text.trim() && "answered", attached.length && `${attached.length} attached`];
      exercise.querySelector(".done").textContent = done.filter(Boolean).join(", ");
      exercise.querySelector(".attached").replaceChildren(...attached.map(listed));
    }
  }

  function listed({ label }, index) {
    const [item, button] = ["li", "button"].map((tag) => document.createElement(tag));
    Object.assign(button, { textContent: "Remove", ariaLabel: `Remove ${label}`, value: index }).dataset.do = "remove";
    item.append(label, button);
    return item;
  }

  function save() {
    draw();
    try {
      localStorage.setItem(STORE, JSON.stringify(work));
      say("");
    } catch {
      say("This browser cannot keep your answers, as its storage is full or turned off. Download them before you leave.");
    }
  }

  const actions = {
    attach(button) {
      const [subject, picture] = shown().map((element) => element?.cloneNode(true));
      if (!subject || !picture) return say("There is nothing to attach here. Go to a step, or run a what-if.");
      picture.querySelectorAll("[data-frame]:not(.shown), .slider, .how-to-click").forEach((each) => each.remove());
      picture.querySelectorAll("button").forEach((each) => (each.disabled = true));
      picture.querySelectorAll("[data-click]").forEach((each) => ["data-click", "role", "tabindex"].forEach((key) => each.removeAttribute(key)));
      const label = [subject.firstElementChild, picture.querySelector(".said, .change, .sum .chart-title")];
      answerTo(button).attached.push({
        label: label.filter(Boolean).map((each) => each.textContent.trim().replace(/\s+/g, " ")).join(": "),
        html: subject.innerHTML + picture.outerHTML,
      });
      save();
    },
    remove(button) {
      const exercise = button.closest("[data-exercise]");
      answerTo(exercise).attached.splice(button.value, 1);
      save();
      exercise.querySelector("[data-do=attach]").focus();
    },
    clear() {
      if (!confirm("Delete your name, every answer and every attachment from this browser?")) return;
      work = fresh();
      save();
    },
    download() {
      const file = new DOMParser().parseFromString(blank, "text/html");
      file.querySelector(".student").textContent = work.name;
      for (const exercise of file.querySelectorAll("[data-exercise]")) {
        const { text, attached } = answerTo(exercise);
        exercise.querySelector(".written").textContent = text.trim() ? text : "Not answered.";
        for (const { html } of attached) exercise.insertAdjacentHTML("beforeend", `<figure class="as-seen">${html}</figure>`);
      }
      const href = URL.createObjectURL(new Blob(["<!doctype html>", file.documentElement.outerHTML], { type: "text/html" }));
      const download = `${["caesar-exercises", ...(work.name.match(/[\p{L}\p{N}]+/gu) ?? [])].join("-")}.html`;
      Object.assign(document.createElement("a"), { href, download }).click();
    },
  };

  form.onclick = ({ target }) => actions[target.dataset.do]?.(target);
  form.oninput = ({ target }) => {
    if (target === name) work.name = name.value;
    else answerTo(target).text = target.value;
    save();
  };
  addEventListener("storage", ({ key }) => {
    if (key !== STORE) return;
    work = stored() ?? fresh(); // another tab has written
    draw();
  });
  draw();
}

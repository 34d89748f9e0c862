// The site: turning its steps, swapping in the drawing for a pick, and fitting a step to a slide.

const data = JSON.parse(document.getElementById("data").textContent);
const page = document.documentElement;
const slides = [...document.querySelectorAll(".slide")];
const message = document.querySelector(".controls .message");
const wide = matchMedia("screen and (min-width: 800px) and (min-height: 450px) and (orientation: landscape)");
const TURNS = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 };
const COLUMNS = 1000; // a click is one number, as in `Pick.click`
let current = slides[0];
let tabbed = false; // after a click on a word, the arrows still turn the steps

const say = (text) => Object.assign(message, { textContent: text, hidden: !text });
const named = (name) => slides.find((slide) => slide.dataset.name === name);

function draw(slide, html, more = {}) {
  const parentElement = slide.querySelector(".body");
  live({ parentElement, data: { html, ...more }, setTriggerValue: (_, click) => pick(slide, click) });
}

async function unpack(slide) {
  const bytes = Uint8Array.from(atob(slide.querySelector(".drawings").textContent), (each) => each.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// As `Pick.marked` and `Pick.clicked` do, with "" for None.
function picked(slide, click) {
  const [row, column = ""] = slide.dataset.pick.split(",");
  if (slide.dataset.name === data.marked) {
    return row === "" || column !== "" ? [click] : [Math.min(row, click), Math.max(row, click)];
  }
  if (click >= 0) return [click, column];
  const above = Math.floor((-1 - click) / COLUMNS);
  return [above ? above - 1 : row, (-1 - click) % COLUMNS];
}

async function pick(slide, click) {
  const { tags, picks } = await (slide.drawings ??= unpack(slide));
  const wanted = picked(slide, click).join(",").replace(/,$/, "");
  const marking = slide.dataset.name === data.marked;
  if (!picks[wanted]) return say(`${marking ? "Marking so long an answer" : "Working out that number"} needs the live app.`);
  say(marking && wanted.includes(",") ? "The next steps keep their own right answer. Changing that needs the live app." : "");
  slide.dataset.pick = wanted;
  draw(slide, picks[wanted].map((index) => tags[index]).join("<"));
  fit(slide);
}

// Shrinks the type until the whole step, with its answer open, is within the slide.
function fit(slide) {
  const inner = slide.firstElementChild;
  const closed = [...slide.querySelectorAll(".class-question details:not([open])")];
  inner.style.zoom = 1;
  if (!page.matches(".deck")) return;
  closed.forEach((each) => (each.open = true));
  const box = slide.getBoundingClientRect();
  const floor = box.bottom - box.height * 0.07;
  for (let zoom = 1; zoom > 0.3; zoom -= 0.03) {
    inner.style.zoom = zoom;
    if (inner.getBoundingClientRect().bottom <= floor) break;
  }
  closed.forEach((each) => (each.open = false));
}

function show() {
  const moved = current !== (current = named(location.hash.slice(1)) ?? slides[0]);
  page.classList.toggle("deck", wide.matches);
  slides.forEach((slide) => slide.classList.toggle("current", slide === current));
  for (const button of document.querySelectorAll("[data-turn]")) {
    button.disabled = !slides[slides.indexOf(current) + Number(button.dataset.turn)];
  }
  fit(current);
  if (!moved) return;
  say("");
  scrollTo(0, 0);
  if (!document.activeElement.matches(".controls :enabled, #exercises *")) current.focus({ preventScroll: true });
}

function go(slide) {
  if (!slide) return;
  location.replace(`#${slide.dataset.name}`);
  show();
}

addEventListener("keydown", (event) => {
  tabbed ||= event.key === "Tab";
  const within = (selector) => event.target.closest(selector);
  const taken = within("#exercises") || (event.key.startsWith("Arrow") && (within("input") || (tabbed && within(".passage, [data-column]"))));
  if (!TURNS[event.key] || taken || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  go(slides[slides.indexOf(current) + TURNS[event.key]]);
}, true);
addEventListener("keydown", ({ key }) => key === "Escape" && document.querySelector(":popover-open")?.hidePopover());
addEventListener("pointerdown", () => (tabbed = false));
addEventListener("click", ({ target }) => {
  const stage = target.closest(".diagram [data-click]");
  const step = stage && named(data.steps[stage.dataset.click]);
  if (stage && !step) say("That step is not in this lesson.");
  go(target.dataset.turn ? slides[slides.indexOf(current) + Number(target.dataset.turn)] : step);
  if (target.id === "print") print();
});
addEventListener("hashchange", show);
addEventListener("resize", () => page.matches(".paper") || show());

// On paper every answer is open, and a slider that nobody has moved stands at its end.
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll(".class-question details:not([open])")];
  const unmoved = [...document.querySelectorAll(".slider input")].filter((slider) => slider.value === "0");
  const set = (printing) => {
    page.classList.toggle("paper", printing);
    closed.forEach((each) => (each.open = printing));
    unmoved.forEach((slider) => showFrame(Object.assign(slider, { value: printing ? slider.max : 0 })));
  };
  page.classList.add("deck");
  set(true);
  slides.forEach(fit);
  addEventListener("afterprint", () => (set(false), show()), { once: true });
});

slides.forEach((slide, index) => draw(slide, slide.querySelector(".live").innerHTML, index ? {} : data.attention));
worksheet(document.querySelector(".worksheet"), data.blank, () => {
  const subject = document.querySelector(".subject");
  subject.firstElementChild.textContent = current.ariaLabel;
  return [subject, current.querySelector(".exhibit, .trials")];
});
page.classList.add("scripted");
show();

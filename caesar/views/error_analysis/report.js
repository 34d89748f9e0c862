// Filters the report's cases, and shows them a few at a time. Without it, all of them show.

const STEP = 25;

const section = document.getElementById("cases");
const [form, menu, search, status, more] = ["form", "select", "input", "[role=status]", ":scope > button"]
  .map((selector) => section.querySelector(selector));
const cases = [...section.querySelectorAll("article")];
let most = STEP;

function draw() {
  const words = search.value.trim().toLowerCase();
  const passing = cases.filter((each) =>
    (!menu.value || each.dataset.in.split(" ").includes(menu.value)) &&
    (!words || each.textContent.toLowerCase().includes(words)));
  const shown = new Set(passing.slice(0, most));
  for (const each of cases) each.hidden = !shown.has(each);
  const filter = menu.value ? ` in “${menu.selectedOptions[0].text}”` : "";
  status.textContent = `Showing ${shown.size} of ${passing.length}${filter}.`;
  more.hidden = shown.size === passing.length;
}

function reveal() {
  const target = cases.find((each) => `#${each.id}` === location.hash);
  if (!target?.hidden) return;
  form.reset();
  most = Math.max(STEP, cases.indexOf(target) + 1);
  draw();
  target.scrollIntoView();
}

form.hidden = false;
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => ((most = STEP), draw()));
more.addEventListener("click", () => ((most += 2 * STEP), draw()));
addEventListener("hashchange", reveal);
draw();
reveal();

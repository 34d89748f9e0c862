// Makes a view's HTML respond: attention on pointing, clicks, and arrow keys along the words.

const FAINTEST = 100; // thousandths: attention that is spread thinner than this is drawn pale
const THREADS = 4;

const SHOWN_WHOLE = 1200; // characters: a longer passage scrolls in a box

const named = (word) => (word.matches(".added") ? "a break in the text" : `“${word.textContent}”`);

export default function ({ parentElement, data, setTriggerValue }) {
  const signature = JSON.stringify(data);
  let root = parentElement.querySelector(".live");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "live";
  }
  root.onclick = (event) => {
    const target = event.target.closest("[data-click]");
    if (target) setTriggerValue("click", Number(target.dataset.click));
    const link = event.target.closest('a[href^="#"]');
    if (link) {
      event.preventDefault(); // the address stays a link to the reading
      const place = document.getElementById(link.hash.slice(1));
      place?.focus({ preventScroll: true });
      place?.scrollIntoView();
    }
  };
  if (root.signature === signature) return; // keep the scroll position and any open folds
  root.signature = signature;

  const focused = root.contains(document.activeElement) && document.activeElement.dataset.click;
  const scrolled = root.querySelector(".passage")?.scrollTop;
  root.innerHTML = data.html; // escaped by caesar.views
  const all = (selector) => [...root.querySelectorAll(selector)];
  const asked = all("[data-column]");
  const read = all("[data-row]");
  const clickable = all(".passage [data-click]");

  if (data.overPassage || data.overQuestion) showAttention(root, asked, read, data);
  if (data.overPassage) arrowKeys(asked);
  arrowKeys(clickable.length ? clickable : data.overQuestion ? read : []);

  for (const each of all(".passage")) each.classList.toggle("long", each.textContent.length > SHOWN_WHOLE);
  const passage = root.querySelector(".passage");
  const mark = root.querySelector(".passage .answer") ?? root.querySelector(".passage .mark");
  if (focused) {
    if (passage) passage.scrollTop = scrolled;
    root.querySelector(`[data-click="${focused}"]`)?.focus({ preventScroll: true });
  } else if (mark) {
    requestAnimationFrame(() => centre(passage, mark));
  }
}

// By whole lines, so that none is cut in half at the top.
function centre(passage, mark) {
  const line = parseFloat(getComputedStyle(passage).lineHeight);
  const top = mark.offsetTop - (line - mark.getClientRects()[0]?.height) / 2;
  passage.scrollTop = top - line * Math.floor(passage.clientHeight / line / 2);
}

function showAttention(root, asked, read, { overPassage, overQuestion }) {
  const hint = root.querySelector(".hint");
  const invitation = hint.textContent;
  const threads = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  threads.classList.add("threads");
  threads.ariaHidden = "true";
  root.firstElementChild.append(threads);
  root.querySelector(".passage").onscroll = () => threads.replaceChildren();
  let lit = null;

  function light(word) {
    let targets = [];
    let weights = [];
    if (overPassage && word?.dataset.column) {
      targets = read;
      weights = read.map((target) => overPassage[target.dataset.row][word.dataset.column]);
    } else if (overQuestion && word?.dataset.row) {
      targets = asked;
      weights = overQuestion[word.dataset.row];
    } else word = null;
    if (word === lit) return;

    lit?.classList.remove("lit");
    (lit = word)?.classList.add("lit");
    root.firstElementChild.classList.toggle("attending", targets === read);
    for (const other of [...asked, ...read]) other.style.removeProperty("--weight");
    const most = Math.max(...weights);
    const full = Math.max(most, FAINTEST);
    targets.forEach((target, i) => target.style.setProperty("--weight", weights[i] / full));
    const best = targets[weights.indexOf(most)];
    hint.textContent = word
      ? `${named(word).replace(/^a/, "A")} looks most at ${named(best)} (${Math.round(most / 10)}%).`
      : invitation;
    drawThreads(threads, word, targets, weights);
  }

  root.onpointerover = (event) => {
    const word = event.target.closest(".word");
    if (word || !event.target.closest(".passage, .question")) light(word);
  };
  root.onpointerleave = (event) => event.pointerType === "mouse" && light(null); // a tap stays lit
  root.firstElementChild.addEventListener("focusin", (event) => light(event.target));
  root.firstElementChild.addEventListener("focusout", (event) => event.target === lit && light(null));
}

// Curves from a word to the few that it looks at most, thicker for more attention.
function drawThreads(svg, word, targets, weights) {
  const origin = svg.getBoundingClientRect();
  const view = svg.parentElement.querySelector(".passage").getBoundingClientRect();
  const strongest = [...targets.keys()].sort((a, b) => weights[b] - weights[a]).slice(0, THREADS);
  const curves = strongest
    .filter((i) => weights[i] >= FAINTEST / 2)
    .map((i) => {
      const ends = [word, targets[i]].map((end) => end.getClientRects()[0]);
      const [upper, lower] = word.dataset.column ? ends : ends.reverse();
      const [x1, x2] = [upper, lower].map((box) => box.left + box.width / 2 - origin.left);
      const y1 = upper.bottom - origin.top;
      const y2 = Math.min(Math.max(lower.top, view.top), view.bottom) - origin.top;
      const middle = (y1 + y2) / 2;
      const path = `M${x1},${y1} C${x1},${middle} ${x2},${middle} ${x2},${y2}`;
      return `<path d="${path}" stroke-width="${1 + weights[i] / 200}"/>`;
    });
  svg.innerHTML = curves.join("");
}

// A row of words is one stop for the Tab key.
function arrowKeys(words) {
  words.forEach((word, index) => {
    word.tabIndex = index ? -1 : 0;
    word.onkeydown = (event) => {
      const moves = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: words.length - 1 };
      const next = words[moves[event.key]];
      if (next) {
        [word.tabIndex, next.tabIndex] = [-1, 0];
        next.focus();
      } else if (event.key === "Enter" || event.key === " ") word.click();
      else if (!(event.key in moves)) return;
      event.preventDefault();
      event.stopPropagation();
    };
  });
}

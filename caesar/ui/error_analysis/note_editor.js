// The tags and the note on one question. Each change waits in an outbox, which outlasts a reload
// and a restart of the server, until the server says that it is stored.

const OUTBOX = "caesar-notes";
const PAUSE = 700; // milliseconds without typing, before a note is sent
const SUGGESTED = 12;

const outbox = load();

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".note-editor");
  const [tagBox, textBox] = root.querySelectorAll("input, textarea");
  const subject = JSON.stringify([data.analysis, data.question]);
  const waiting = () => outbox.filter((change) => change.subject === subject);
  const draft = () => waiting().find((change) => "text" in change);

  function drop(unwanted) {
    outbox.splice(0, Infinity, ...outbox.filter((change) => !unwanted(change)));
    store();
  }

  function queue(change) {
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    outbox.push({ ...change, id, subject, analysis: data.analysis, question: data.question });
    store();
    draw();
  }

  function send(redraw) {
    clearTimeout(root.timer);
    for (const change of outbox) change.sent = true;
    store();
    expectAnswer();
    setStateValue("outbox", { changes: structuredClone(outbox), redraw: redraw ? Date.now() : 0 });
  }

  function expectAnswer() {
    const unanswered = outbox.filter(({ id, sent, typing }) => sent && !typing && !data.refused[id]);
    root.dataset.waiting = unanswered.map(({ id }) => id).join(); // for note_watcher.js
  }

  function tag(change) {
    queue(change);
    send(true);
  }

  function addTyped() {
    const typed = tagBox.value.split(/[,;]/).map((part) => part.trim().replace(/\s+/g, " "));
    tagBox.value = "";
    drop((change) => change.typing && change.subject === subject);
    if (typed.some(Boolean)) tag({ add: typed.filter(Boolean) });
  }

  function button(text, label, onclick) {
    const made = Object.assign(document.createElement("button"), { textContent: text, onclick });
    made.ariaLabel = label;
    made.onpointerdown = (event) => event.preventDefault(); // or a half-typed tag would be added
    return made;
  }

  function draw() {
    expectAnswer();
    const tags = new Set(data.tags);
    for (const change of waiting().filter(({ id, typing }) => !data.refused[id] && !typing)) {
      change.remove?.forEach((name) => tags.delete(name));
      change.add?.forEach((name) => tags.add(name));
    }
    const typed = tagBox.value.trim().toLowerCase();
    const others = data.known.filter((name) => !tags.has(name) && name.toLowerCase().includes(typed));
    const take = (name) => () => {
      tagBox.value = name;
      addTyped();
    };
    root.querySelector(".chosen").replaceChildren(
      ...[...tags].map((name) => button(name, `Remove the tag ${name}`, () => tag({ remove: [name] }))),
    );
    root.querySelector(".known").replaceChildren(
      ...others.slice(0, SUGGESTED).map((name) => button(name, `Add the tag ${name}`, take(name))),
    );
    const refused = outbox.filter(({ id }) => data.refused[id]);
    root.querySelector(".refused").replaceChildren(...refused.map(refusal));
    const saving = waiting().some(({ id, typing }) => !typing && !data.refused[id]);
    const unsaved = refused.some((change) => change.subject === subject);
    const saved = tags.size || textBox.value ? "Saved" : "";
    root.querySelector(".state").textContent = saving ? "Saving" : unsaved ? "Not saved" : saved;
  }

  function refusal(change) {
    const what = "text" in change ? "note" : `tag “${(change.add ?? change.remove).join(", ").slice(0, 80)}”`;
    const message = document.createElement("div");
    message.className = "message error";
    message.textContent = `Your ${what} on ${change.question[0]} is not saved. ${data.refused[change.id]} `;
    message.append(
      button("Discard it", "Discard it", () => {
        drop((other) => other === change);
        if (!draft()) textBox.value = data.text;
        draw();
      }),
    );
    return message;
  }

  tagBox.oninput = () => {
    // The server leaves it alone while it is `typing`. A reload ends that, and so adds the tag.
    drop((change) => change.typing && change.subject === subject);
    if (tagBox.value.trim()) queue({ add: [tagBox.value], typing: true });
    else draw();
  };
  tagBox.onblur = addTyped;
  tagBox.onkeydown = (event) => event.key === "Enter" && !event.isComposing && addTyped();
  textBox.oninput = () => {
    // `bases` are the texts that the server may hold without anyone else having written there.
    const before = draft();
    const bases = before ? [...before.bases, ...(before.sent ? [before.text] : [])] : [root.base];
    drop((change) => change === before);
    queue({ text: textBox.value, bases });
    clearTimeout(root.timer);
    root.timer = setTimeout(send, PAUSE);
  };
  textBox.onchange = () => {
    send(false);
    root.timer = setTimeout(send, PAUSE, true); // later, so that the click which left the box lands
  };

  drop((change) => data.stored.includes(change.id));
  if (root.subject !== subject) {
    tagBox.value = "";
    for (const change of outbox) delete change.typing;
  }
  if (root.subject !== subject || (!draft() && textBox.value.trim() !== data.text)) {
    textBox.value = draft()?.text ?? data.text;
  }
  if (!draft()) root.base = data.text;
  const unheard = root.session !== data.session || root.subject !== subject;
  Object.assign(root, { subject, session: data.session });
  draw();
  if (unheard && outbox.some(({ id }) => !data.refused[id])) send(true);
}

function load() {
  try {
    return JSON.parse(sessionStorage.getItem(OUTBOX)) ?? [];
  } catch {
    return []; // a browser that refuses storage still has the outbox until a reload
  }
}

function store() {
  try {
    sessionStorage.setItem(OUTBOX, JSON.stringify(outbox));
  } catch {}
}

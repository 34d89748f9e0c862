// The tools under a chart: SVG and PNG downloads, and a slider along an axis of many tokens.

const NARROWEST = 22; // pixels a token, at which its label is still clear of the next
const WIDEST = 64;

export default function ({ parentElement, data }) {
  const frame = parentElement.closest('[class*="st-key-chart-frame-"]');
  const plot = () => frame.querySelector(".js-plotly-plot");
  const slider = parentElement.querySelector("input");

  for (const button of parentElement.querySelectorAll("button")) {
    button.onclick = () => download(plot(), button.value, data);
  }
  if (!data.columns) {
    slider.parentElement.hidden = true;
    return;
  }

  const axis = `${data.columns} ${data.focus}`;
  if (slider.axis !== axis) Object.assign(slider, { axis, centre: data.focus });
  slider.style.setProperty("--map", minimap(data));
  let shown = 0;

  function fit() {
    const width = plot()?.querySelector(".nsewdrag")?.width.baseVal.value;
    if (!width) return;
    const fewest = Math.floor(width / WIDEST);
    shown = Math.max(Math.min(data.columns, Math.floor(width / NARROWEST)), fewest, 1);
    const last = Math.max(data.columns - shown, 0);
    const first = Math.max(0, Math.min(Math.round(slider.centre - shown / 2), last));
    Object.assign(slider, { max: last, value: first });
    slider.parentElement.hidden = last === 0;
    slider.style.setProperty("--thumb", `${(100 * shown) / data.columns}%`);
    const range = [first - 0.5, first + shown - 0.5];
    if (String(plot().layout.xaxis.range) !== String(range)) {
      window.Plotly.relayout(plot(), { "xaxis.range": range });
    }
  }

  // Charts of the same tokens move together.
  function moveTo(first) {
    const centre = first + shown / 2;
    for (const other of document.querySelectorAll(".chart-tools input")) {
      if (other.axis === axis) Object.assign(other, { centre }).fit();
    }
  }
  slider.fit = fit;
  slider.oninput = () => moveTo(slider.valueAsNumber);
  frame.onwheel = (event) => {
    if (slider.parentElement.hidden || Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
    event.preventDefault();
    moveTo(slider.valueAsNumber + Math.sign(event.deltaX) * Math.ceil(Math.abs(event.deltaX) / NARROWEST));
  };

  // The plot arrives after these tools, and is drawn again when its size or the theme changes.
  let waiting = 0;
  const observer = new MutationObserver(() => {
    cancelAnimationFrame(waiting);
    waiting = requestAnimationFrame(fit);
  });
  slider.observer?.disconnect();
  slider.observer = observer;
  observer.observe(frame, { childList: true, subtree: true, attributeFilter: ["width"] });
  fit();
  return () => observer.disconnect();
}

// The slider's track shows the whole text, darker where the chart has something to see.
function minimap({ strengths = [], colour }) {
  const step = 100 / strengths.length;
  const stops = strengths.map(
    (share, i) => `color-mix(in srgb, ${colour} ${share}%, transparent) ${i * step}% ${(i + 1) * step}%`,
  );
  return stops.length ? `linear-gradient(to right, ${stops})` : "none";
}

// The part in view, under the page's title for it and a line that says whose reading it is.
async function download(plot, format, { title, readers, question }) {
  const credit = readers && `${readers}, asked “${question.length > 70 ? `${question.slice(0, 69)}…` : question}”`;
  const room = credit ? 58 : 36;
  const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const { fontFamily } = getComputedStyle(plot);
  const layout = structuredClone(plot.layout);
  layout.font = { ...layout.font, family: fontFamily };
  layout.title = { text: escaped(title), x: 0, xref: "paper", y: 1, yanchor: "top", pad: { t: 14 } };
  if (credit) layout.title.subtitle = { text: escaped(credit) };
  layout.margin = { ...layout.margin, t: (layout.margin?.t ?? 0) + room };
  if (layout.legend?.yref === "container") layout.legend.y = 1 - (room - 8) / (plot.clientHeight + room);
  const size = { width: Math.max(plot.clientWidth, 600), height: plot.clientHeight + room };
  const bare = await window.Plotly.toImage({ data: plot.data, layout }, { format: "svg", imageDataOnly: true, ...size });
  const style = await typeface(fontFamily);
  const svg = new Blob([bare.replace(">", () => `><style>${style}</style>`)], { type: "image/svg+xml" });
  const words = (text = "") => text.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.slice(0, 8) ?? [];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(format === "png" ? await rasterised(svg, size) : svg);
  link.download = `${[question, readers, title].flatMap((text) => words(text)).join("-").slice(0, 150)}.${format}`;
  link.click();
}

// The page's typeface as a rule with the font inside it, since a saved file can fetch nothing.
async function typeface(families) {
  const family = families.split(",")[0];
  const rule = [...document.styleSheets]
    .flatMap((sheet) => (sheet.href && !sheet.href.startsWith(location.origin) ? [] : [...sheet.cssRules]))
    .find((each) => each instanceof CSSFontFaceRule && each.style.fontFamily === family && each.style.fontStyle !== "italic");
  const [, path] = rule?.cssText.match(/url\("?([^")]+)/) ?? [];
  if (!path) return "";
  const font = await (await fetch(new URL(path, rule.parentStyleSheet.href ?? document.baseURI))).blob();
  const reader = new FileReader();
  reader.readAsDataURL(font);
  await new Promise((resolve) => (reader.onload = resolve));
  return rule.cssText.replace(path, reader.result);
}

async function rasterised(svg, { width, height }) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * width, height: 2 * height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

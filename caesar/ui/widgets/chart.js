// The tools under a chart: SVG and PNG downloads, and a slider along an axis of many tokens.

const NARROWEST = 22; // pixels a token, at which its label is still clear of the next
const WIDEST = 64;

export default function ({ parentElement, data }) {
  const frame = parentElement.closest('[data-testid="stVerticalBlock"]');
  const plot = () => frame.querySelector(".js-plotly-plot");
  const slider = parentElement.querySelector("input");

  for (const button of parentElement.querySelectorAll("button")) {
    button.onclick = () => download(plot(), button.value, data.title);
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

// The part in view, with the title that the page writes above the chart.
function download(plot, format, title) {
  const room = 36;
  const layout = structuredClone(plot.layout);
  const text = title.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  layout.title = { text, x: 0, xref: "paper", y: 1, yanchor: "top", pad: { t: 14 } };
  layout.margin = { ...layout.margin, t: (layout.margin?.t ?? 0) + room };
  window.Plotly.downloadImage(
    { data: plot.data, layout },
    {
      format,
      filename: title.toLowerCase().match(/[a-z0-9]+/g)?.join("-") ?? "chart",
      width: Math.max(plot.clientWidth, 600),
      height: plot.clientHeight + room,
      scale: format === "png" ? 2 : 1,
    },
  );
}

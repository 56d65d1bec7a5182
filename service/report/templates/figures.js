// Figures: drawn from their Vega specifications, the nearest first.

// A figure shrinks this far to fit, and then scrolls, so that its labels stay legible.
const LEAST_SCALE = 0.82;
// An overview map is wider than this, and is first shown whole.
const WIDEST = 2600;
// With `ast`, Vega interprets its expressions, so the page's policy need not allow eval.
const EMBEDDING = { renderer: "svg", actions: false, ast: true, hover: false, defaultStyle: false };

// Vega is stored zipped, which saves half a megabyte. The page's policy knows its digest.
const vegaLoaded = unzipped(byId("vega").textContent).then((textContent) =>
  document.body.append(element("script", { textContent })));

function showTooltip(event, facts) {
  const tooltip = byId("tooltip");
  tooltip.hidden = !facts;
  if (!facts) return;
  const { title, ...others } = typeof facts === "object" ? facts : { title: facts };
  const lines = Object.entries(others).map(([name, value]) => element("div", {}, `${name}: ${value}`));
  tooltip.replaceChildren(element("b", {}, title), ...lines);
  const { offsetWidth, offsetHeight } = tooltip;
  tooltip.style.left = `${Math.max(Math.min(event.clientX + 12, innerWidth - offsetWidth - 4), 0)}px`;
  tooltip.style.top = `${Math.max(event.clientY - offsetHeight - 12, 0)}px`;
}
addEventListener("scroll", () => showTooltip(null, null), { capture: true, passive: true });

// The title is drawn by the page, where it can wrap, and by Vega in a saved figure.
async function drawFigure(figure, spec, name) {
  await vegaLoaded;
  const { title, ...untitled } = structuredClone(spec);
  const frame = element("div", { className: "frame", role: "img", ariaLabel: spec.description });
  const tooltip = (_, event, item, facts) => event.pointerType === "touch" || showTooltip(event, facts);
  const { view } = await vegaEmbed(frame, untitled, { ...EMBEDDING, tooltip });
  view.addEventListener("click", (event, item) => {
    const id = item?.datum?.row?.feature ?? item?.datum?.feature ?? item?.datum?.id;
    showTooltip(event, id === undefined || item.datum.sample ? item?.tooltip : null);
    if (id !== undefined && !item.datum.sample) ask(id);
  });

  const svg = frame.querySelector("svg");
  const width = svg.viewBox.baseVal.width;
  figure.style.setProperty("--width", `${width}px`);
  figure.style.setProperty("--least", `${LEAST_SCALE * width}px`);
  figure.classList.toggle("whole", width > WIDEST);
  const tools = element("span", { className: "tools" },
    button("Fit", () => figure.classList.toggle("whole"), "fit"),
    ["SVG", "PNG"].map((format) => button(format, () => saveFigure(spec, name, format))),
  );
  const caption = [element("b", {}, title?.text), " ", [title?.subtitle ?? []].flat().join(" ")];
  figure.replaceChildren(element("figcaption", {}, element("span", {}, caption), tools), frame);
  new ResizeObserver(() => {
    figure.classList.toggle("cramped", frame.clientWidth < width - 1);
    // A diagram starts with its first compound in sight.
    const boxes = name.startsWith("region_") ? [...svg.querySelectorAll(".painted_rect path")] : [];
    const [first] = boxes.map((box) => box.getBoundingClientRect()).sort((a, b) => a.top - b.top);
    if (first) frame.scrollLeft += first.left + first.width / 2 - innerWidth / 2;
  }).observe(frame);
}

async function saveFigure(spec, name, format) {
  const holder = element("div");
  const { view, finalize } = await vegaEmbed(holder, structuredClone(spec), { ...EMBEDDING, tooltip: false });
  if (format === "SVG") {
    save(`${name}.svg`, new Blob([await view.toSVG()], { type: "image/svg+xml" }));
  } else {
    (await view.toCanvas(2)).toBlob((blob) => save(`${name}.png`, blob));
  }
  finalize();
}

// Print cannot wait for a figure, so all are drawn, with a pause after each for the reader's input.
async function drawFigures() {
  const waiting = new Set(document.querySelectorAll("figure[data-name]"));
  const distance = (figure) =>
    figure.closest("details:not([open])") ? Infinity : Math.abs(figure.getBoundingClientRect().top);
  while (waiting.size) {
    const figure = [...waiting].reduce((near, each) => (distance(each) < distance(near) ? each : near));
    waiting.delete(figure);
    const spec = await unzipped(figure.firstElementChild.textContent);
    await drawFigure(figure, spec, figure.dataset.name).catch(reportError);
    document.body.dataset.ready = "true";
    await new Promise((resolve) => setTimeout(resolve));
  }
  document.body.dataset.ready = document.body.dataset.drawn = "true";
}
setTimeout(drawFigures);

"use strict";

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const numeric = heading.classList.contains("number");
  const compare = numeric ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
  const keyed = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: numeric ? cell.dataset.key : cell.textContent };
  });
  // Empty cells come last, whichever way the rest go.
  keyed.sort((a, b) => (a.key && b.key ? sign * compare(a.key, b.key) : !a.key - !b.key));
  body.append(...keyed.map((each) => each.row));
}

function makeZoomable(frame) {
  const svg = frame.querySelector("svg");
  let zoom = 1;

  // The point (x, y) of the frame stays where it is.
  function zoomBy(factor, x = frame.clientWidth / 2, y = 0) {
    const before = svg.getBoundingClientRect().width;
    const [left, top] = [frame.scrollLeft + x, frame.scrollTop + y];
    zoom = Math.min(Math.max(zoom * factor, 1), 6);
    frame.classList.toggle("zoomed", zoom > 1);
    const fitted = Math.min(frame.offsetWidth, svg.viewBox.baseVal.width);
    svg.style.width = zoom > 1 ? `${zoom * fitted}px` : "";
    const growth = svg.getBoundingClientRect().width / before;
    const bounds = frame.getBoundingClientRect();
    // Zooming shortens the frame, so it may have to come back into sight.
    const shift = zoom > 1 ? Math.max(90 - bounds.top, 0) : 0;
    scrollBy(0, -shift);
    frame.scrollTo(left * growth - x, top * growth - y + shift);
  }

  for (const button of document.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => zoomBy(Number(button.dataset.zoom), 0));
  }
  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = frame.getBoundingClientRect();
    zoomBy(Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
  }, { passive: false });
  svg.addEventListener("pointermove", (event) => {
    if (event.buttons === 1) frame.scrollBy(-event.movementX, -event.movementY);
  });
}

async function draw(figure) {
  const spec = JSON.parse(figure.firstElementChild.textContent);
  // With `ast`, Vega interprets its expressions, so the page's policy need not allow eval.
  await vegaEmbed(figure, spec, { renderer: "svg", actions: false, ast: true, hover: false });
  if (figure.id === "pathways-figure") makeZoomable(figure);
}

for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => sortBy(button.parentNode));
}
Promise.all([...document.querySelectorAll("figure")].map(draw)).then(() => {
  document.body.dataset.drawn = "true";
});

// The atlas: wherever a run is named, its report opens.

const facts = jsonOf(byId("facts"));
const reports = new Map(facts.reports);
const entry = (...children) => element("span", { className: "entry" }, children);

STYLES.run = (name) => (reports.has(name) ? element("a", { href: reports.get(name) }, name) : name);
STYLES.lines = (items) => items.map((item) => entry(item));
// Each item is a run's name, and then a number in brackets.
STYLES.scored = (items) =>
  items.map((item) => {
    const end = item.lastIndexOf(" (");
    return entry(STYLES.run(item.slice(0, end)), item.slice(end));
  });

// A cell of the heatmap gives the position of its column.
document.addEventListener("ask", ({ detail: column }) => {
  const report = reports.get(facts.columns[column]);
  if (report) location.assign(report);
});

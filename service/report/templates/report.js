// A run's report: its tables' links, its regions, and what became of the input.

const facts = jsonOf(byId("facts"));
const features = () => tables.get("features");
const featureIds = () => features().column(features().columns[0].name);
const featureRows = once(() => new Map(featureIds().map((id, row) => [id, row])));
const featureName = (id) => features().column("name")[featureRows().get(id)] ?? id;

const calledRows = once(() => {
  const columns = ["driver", "hit", "changed"].map((name) => features().column(name)).filter(Boolean);
  return featureIds().map((_, row) => columns.some((column) => column[row]));
});

// The row of results for a feature's id, or for an id of the network that a feature stands for.
const rowOfId = once(() => {
  const rows = new Map(featureRows());
  features().column("ids")?.forEach((ids, row) => ids.forEach((id) => rows.has(id) || rows.set(id, row)));
  return rows;
});

const networkIndex = once(async () =>
  byId("network-index") ? unzipped(byId("network-index").textContent) : { members: [], reactions: [], pathways: [] });

function featureLink(id, name = featureName(id)) {
  const row = rowOfId().get(id);
  const look = calledRows()[row] ? `is-${features().column("direction")[row]}` : "";
  return element("a", { href: "#", className: look, onclick: (event) => (event.preventDefault(), ask(id)) }, name);
}

Object.assign(STYLES, {
  feature: (name, _, row) => featureLink(featureIds()[row], name),
  features(ids) {
    const effects = features().column(facts.effect);
    const size = (id) => Math.abs(effects[rowOfId().get(id)]) || 0;
    return STYLES.list(ids.toSorted((a, b) => size(b) - size(a)).map((id) => featureLink(id)), "; ");
  },
  region: (id) => (byId(id)?.matches(".region") ? element("a", { href: `#${id}` }, id) : id),
  laplacian: (name) => name.replace(/^PC(?=\d)/, "Laplacian ").replace(/(?<=\d)-/, "−"),
});
Object.assign(FILTERED_AS, {
  features: (ids) => ids.map(featureName),
  laplacian: (name) => `${name} ${STYLES.laplacian(name)}`,
});

function openRegion(hash) {
  const region = byId(hash.slice(1));
  if (region?.matches(".region")) region.open = true;
}
openRegion(location.hash);
addEventListener("click", (event) => openRegion(event.target.closest?.("a")?.hash ?? ""));

// The input's rows, gathered by what became of them. No list is cut short.
function showFates(mapping) {
  const [inputs, matches, statuses] = ["input", "match", "status"].map((name) => mapping.column(name));
  const fates = Map.groupBy(inputs, (_, row) => [...new Set([statuses[row], matches[row]])].join(" · "));
  for (const [fate, names] of [...fates].sort((a, b) => b[1].length - a[1].length)) {
    const list = element("p", { className: "aside" });
    const fill = once(() => (list.textContent = names.join(" · ")));
    const isShort = names.length <= 500;
    const summary = element("summary", {}, element("b", {}, commas(names.length)), ` ${fate}`);
    const open = isShort && !fate.includes("matched");
    byId("fates").append(element("details", { open, ontoggle: fill, className: isShort ? "" : "long" }, summary, list));
    if (isShort) fill();
  }
}
if (byId("fates")) tablesLoaded.then(() => showFates(tables.get("mapping")));

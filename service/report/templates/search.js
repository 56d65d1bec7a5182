// Search: every row of the input, and every gene and compound of the network.

const MOST_MATCHES = 12;

// An entry has a row of results, rows of the input and members of the network, or some of those.
const searchEntries = once(async () => {
  await tablesLoaded;
  const descriptions = features().column("description");
  const entries = featureIds().map((id, row) =>
    ({ name: featureName(id), row, inputs: [], members: [], keys: [featureName(id), id], about: descriptions?.[row] ?? "" }));
  const untested = new Map();
  const add = (entry) => (entries.push({ inputs: [], members: [], about: "", ...entry }), entries.at(-1));

  const mapping = tables.get("mapping");
  mapping?.column("input").forEach((input, row) => {
    const [id, name] = [mapping.column("id")[row], mapping.column("name")[row]].map(String);
    const isUsed = mapping.column("status")[row].startsWith("used");
    // Runs of eigenpath 0.1.0 do not say which feature a row became.
    const feature = mapping.column("feature")?.[row] ?? (isUsed && [id, input].find((each) => rowOfId().has(each)));
    const entry = (feature && entries[rowOfId().get(feature)]) || add({ name: name || input, keys: [name, id] });
    entry.inputs.push(row);
    entry.keys.push(input);
    if (id && entry.row === undefined) untested.set(id, entry);
  });
  for (const member of (await networkIndex()).members) {
    const entry = entries[rowOfId().get(member.id)] ?? untested.get(member.id) ?? add({ name: member.names[0], keys: [] });
    entry.members.push(member);
    entry.keys.push(member.id, ...member.names);
    entry.about ||= member.description;
  }
  for (const entry of entries) entry.text = `\n${entry.keys.join("\n")}\n`.toLowerCase();
  return entries;
});

// Its own name is best, then any whole name, the start of one, a part of one, and its description.
function matchesOf(entries, text) {
  const wanted = text.trim().toLowerCase();
  const tests = [
    (entry) => entry.name.toLowerCase() === wanted,
    ...[`\n${wanted}\n`, `\n${wanted}`, wanted].map((part) => (entry) => entry.text.includes(part)),
    (entry) => entry.about.toLowerCase().includes(wanted),
  ];
  return [...new Set(tests.flatMap((test) => entries.filter(test)))];
}

const factList = (pairs) => element("dl", {}, pairs.map(([name, value, title = ""]) => [element("dt", { title }, name), element("dd", {}, value)]));

function resultOf(row) {
  const table = features();
  const pairs = table.headings
    .filter(({ column }) => !["name", "description"].includes(column))
    .filter(({ column }) => table.column(column)[row] !== "" && !Number.isNaN(table.column(column)[row]))
    .map((heading) => [heading.label, writerOf(table, heading)(table.column(heading.column)[row]), heading.meaning]);
  const changed = table.column("changed")?.[row];
  const verdict = table.column("driver")?.[row] ? "A driver." : changed ? "Called changed." : changed === false ? "Tested, and not called changed." : "Tested.";
  return [element("p", {}, element("b", {}, verdict)), factList(pairs)];
}

function valuesOf(row) {
  const table = tables.get("group_means");
  if (!table) {
    return byId("samples") && aside("This run was stored without its values by group. Run it again to get them.");
  }
  const means = table.columns.map(({ name }) => [name, STYLES.number(table.column(name)[row])]);
  return [element("h4", {}, "Mean by group, as analysed"), factList(means)];
}

function inputsOf({ inputs, row }) {
  const mapping = tables.get("mapping");
  const lines = inputs.map((input) => {
    const [label, status, match, how, candidates] = ["input", "status", "match", "how", "candidates"].map((name) => String(mapping.column(name)?.[input] ?? ""));
    const fate = [...new Set([status, match])].join("; ") + (how && ` (by ${how})`);
    return element("li", {}, element("code", {}, label), ` ${fate}.`, candidates && ` Other candidates: ${candidates}.`);
  });
  const verdict = inputs.length ? "Not tested." : mapping ? "Not in the input, so not tested." : "Not tested.";
  return [
    row === undefined && element("p", {}, element("b", {}, verdict)),
    lines.length > 0 && [element("h4", {}, "In the input"), element("ul", {}, lines)],
  ];
}

function chemistryOf({ members }, { reactions, pathways }) {
  const ids = members.map(({ id }) => id);
  const own = reactions.filter((reaction) => ids.some((id) => reaction.members.includes(id)));
  const maps = pathways.filter(({ id }) => members.some((member) => member.pathways.includes(id)));
  const mapLink = ({ id, title, drawn }) => {
    const link = element(drawn ? "a" : "span", { href: "#maps" }, title);
    if (drawn) link.dataset.map = id;
    return link;
  };
  let reason = byId("maps") ? "None: it is in no reaction of the network's metabolic pathways." : "None, since the run has no network.";
  if (members.some(({ currency }) => currency)) reason = "It is a currency compound, which joins no reactions.";
  const equations = own.map(({ id, equation }) => element("span", { className: "reaction" }, equation, " ", element("code", {}, id)));
  return [
    element("h4", {}, "Reactions"),
    own.length ? element("div", {}, STYLES.list(equations, "")) : element("p", {}, reason),
    maps.length > 0 && [element("h4", {}, "Pathways"), element("p", {}, STYLES.list(maps.toSorted((a, b) => b.metabolic - a.metabolic).map(mapLink), "; "))],
  ];
}

async function showEntry(entry) {
  const tested = entry.row !== undefined;
  byId("found").replaceChildren(element("div", {},
    element("h3", {}, entry.name),
    entry.about && aside(entry.about),
    tested && [resultOf(entry.row), valuesOf(entry.row)],
    inputsOf(entry),
    chemistryOf(entry, await networkIndex()),
  ));
}

async function search() {
  const entries = await searchEntries();
  const text = byId("search").value.trim();
  byId("panel").hidden = !text;
  if (!text) return;
  const matches = matchesOf(entries, text);
  const choices = matches.slice(0, MOST_MATCHES).map((entry) => button(entry.name, () => showEntry(entry)));
  const more = matches.length > MOST_MATCHES && ` and ${commas(matches.length - MOST_MATCHES)} more`;
  byId("matches").replaceChildren(matches.length > 1 ? aside(choices, more) : "");
  if (matches.length) await showEntry(matches[0]);
  else byId("found").replaceChildren(element("p", {}, `Neither the input nor the metabolic pathways have “${text}”.`));
}

byId("search").addEventListener("focus", () => setTimeout(searchEntries));
byId("search").addEventListener("input", search);
byId("close").onclick = () => (byId("panel").hidden = true);
addEventListener("keydown", (event) => event.key === "Escape" && byId("close").click());
// On a phone the panel covers what its links lead to.
byId("panel").addEventListener("click", (event) => event.target.closest("a") && byId("close").click());

document.addEventListener("ask", async ({ detail: id }) => {
  const entries = await searchEntries();
  const entry = entries[rowOfId().get(id)] ?? entries.find(({ members }) => members.some((each) => each.id === id));
  if (!entry) return;
  byId("matches").replaceChildren();
  await showEntry(entry);
  byId("panel").hidden = false;
});

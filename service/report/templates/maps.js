// Any of the network's maps. Python lays each out once per network; this joins one to the run.

const mapGeometries = once(() => unzipped(byId("network-maps").textContent));

async function showMap(id) {
  await listMaps();
  const [geometry, { painting }] = [(await mapGeometries())[id], facts];
  byId("map-choice").value = id;
  if (!geometry) {
    const advice = `This pathway is too large for the page. Try: eigenpath runs map RUN "${id}" -o map.svg`;
    return byId("map-figure").replaceChildren(aside(advice));
  }
  await drawFigure(byId("map-figure"), { ...painting, ...geometry, data: [...geometry.data, ...painting.data] }, id);
}

const listMaps = once(async () => {
  const [{ members, pathways }] = await Promise.all([networkIndex(), tablesLoaded]);
  const counts = new Map(pathways.map(({ id }) => [id, { measured: 0, called: 0 }]));
  for (const member of members.filter(({ id, currency }) => !currency && rowOfId().has(id))) {
    for (const count of member.pathways.map((id) => counts.get(id))) {
      count.measured += 1;
      count.called += calledRows()[rowOfId().get(member.id)];
    }
  }
  const sorted = pathways.toSorted((a, b) => counts.get(b.id).called - counts.get(a.id).called);
  for (const [label, metabolic] of [["Metabolism", true], ["Overviews", false]]) {
    const options = sorted.filter((each) => each.metabolic === metabolic && (metabolic || each.drawn)).map(({ id, title }) => {
      const { called, measured } = counts.get(id);
      return element("option", { value: id }, `${title} (${called} of ${measured} changed)`);
    });
    if (options.length) byId("map-choice").append(element("optgroup", { label }, options));
  }
  const drawn = sorted.filter((each) => each.drawn).map(({ id }) => id);
  return facts.firstMaps.find((id) => drawn.includes(id)) ?? drawn[0];
});

if (byId("maps")) {
  byId("map-choice").onchange = (event) => showMap(event.target.value);
  addEventListener("click", (event) => event.target.dataset?.map && showMap(event.target.dataset.map));
  setTimeout(async () => {
    const first = await listMaps();
    if (first) await showMap(first);
  }, 300);
}

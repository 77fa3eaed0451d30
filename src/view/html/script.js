"use strict";
const data = JSON.parse(document.getElementById("data").textContent);

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function show(id) {
  const section = document.getElementById(id);
  section.hidden = false;
  return section;
}

function seconds(value) {
  const [scale, unit] = [[1, "s"], [1e-3, "ms"], [1e-6, "us"]].find(([least]) => value >= least) || [1e-9, "ns"];
  return value ? `${Number((value / scale).toPrecision(4))} ${unit}` : "0";
}

function makeSortable(section) {
  const body = section.querySelector("tbody");
  const filter = section.querySelector("[type=search]");
  const headings = [...section.querySelectorAll("th")];
  let rows = [...body.rows];
  const place = () => {
    const wanted = filter ? filter.value.toLowerCase() : "";
    const kept = document.createDocumentFragment();
    body.textContent = "";
    for (const row of rows) {
      if (row.cells[0].textContent.toLowerCase().includes(wanted)) kept.append(row);
    }
    body.append(kept);
  };
  headings.forEach((heading, column) => {
    const isName = heading.classList.contains("name");
    const keyOf = (cell) => (isName ? cell.textContent.toLowerCase() : Number(cell.dataset.v || 0));
    const label = heading.textContent;
    heading.textContent = "";
    add(heading, "button", {textContent: label});
    heading.onclick = () => {
      const before = heading.getAttribute("aria-sort");
      const sign = (before ? before === "descending" : isName) ? 1 : -1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      rows = rows.map((row) => [keyOf(row.cells[column]), row])
        .sort(([first], [second]) => sign * ((first > second) - (first < second))).map(([, row]) => row);
      place();
    };
  });
  if (filter) Object.assign(filter, {hidden: false, oninput: place});
}

/* Threads can make a frame's children add up to more than its own time; it is then as wide as they are. */
function growTree(rows) {
  const top = {name: "", time: 0, children: []};
  const path = [top];
  const nodes = rows.map(([depth, name, time, isStage]) => {
    const node = {name, time, isStage, parent: path[depth], children: [], inside: 0};
    node.parent.children.push(node);
    path[depth + 1] = node;
    return node;
  });
  top.inside = 0;
  for (const node of nodes.reverse()) {
    node.width = Math.max(node.time, node.inside);
    node.parent.inside += node.width;
  }
  top.width = top.inside;
  return top;
}

function drawFlames(id, top, focus) {
  const rowHeight = 22;
  const narrowest = 0.001;
  const frames = show(id).querySelector(".frames");
  let deepest = 0;
  const draw = (node, left, width, depth) => {
    const share = `${(100 * node.time / top.width).toFixed(1)}% of ${id === "flame" ? "the run" : "the samples"}`;
    const frame = add(frames, "button", {
      textContent: width > 0.02 ? node.name : "", title: `${node.name}: ${seconds(node.time)}, ${share}`,
      onclick: () => drawFlames(id, top, node),
    });
    Object.assign(frame.style, {left: `${100 * left}%`, width: `${100 * width}%`, top: `${depth * rowHeight}px`});
    const hue = [...node.name].reduce((sum, letter) => (31 * sum + letter.codePointAt(0)) % 47, 0);
    if (!node.isStage) frame.style.background = `hsl(${hue + 5} 75% var(--lightness))`;
    deepest = Math.max(deepest, depth);
  };
  const drawInside = (node, start, depth) => {
    let left = start;
    for (const child of node.children) {
      const width = child.width / focus.width;
      if (width >= narrowest) {
        draw(child, left, width, depth);
        drawInside(child, left, depth + 1);
      }
      left += width;
    }
  };
  const above = [];
  for (let node = focus; node !== top; node = node.parent) above.unshift(node);
  frames.textContent = "";
  above.forEach((node, depth) => draw(node, 0, 1, depth));
  drawInside(focus, 0, above.length);
  frames.style.height = `${(deepest + 1) * rowHeight}px`;
}

function drawSteps(history) {
  const [width, height, left, bottom] = [1140, 210, 70, 24];
  const section = show("steps");
  const [first, last] = [history.step[0], history.step[history.step.length - 1]];
  const highest = Math.max(...history.max) || 1;
  const decade = 10 ** Math.floor(Math.log10(highest));
  const tick = decade * [0.25, 0.5, 1, 2].find((factor) => 5 * factor * decade >= highest);
  const ticks = Math.ceil(highest / tick);
  const x = (step) => left + (width - left - 30) * (last > first ? (step - first) / (last - first) : 0.5);
  const y = (time) => 10 + (height - bottom - 10) * (1 - time / (ticks * tick));
  const points = (times) => times.map((time, at) => `${x(history.step[at]).toFixed(1)},${y(time).toFixed(1)}`);
  const means = points(history.sum.map((sum) => sum / history.ranks));
  let marks = "";
  for (let at = 0; at <= ticks; at++) {
    marks += `<path class="rule" d="M${left},${y(at * tick)}H${width - 30}"/>`
      + `<text x="${left - 8}" y="${y(at * tick) + 4}" text-anchor="end">${seconds(at * tick)}</text>`;
  }
  for (const step of new Set([0, 1, 2, 3, 4].map((part) => Math.round(first + part * (last - first) / 4)))) {
    marks += `<text x="${x(step)}" y="${height - 6}" text-anchor="middle">step ${step}</text>`;
  }
  section.insertAdjacentHTML("beforeend", `<svg viewBox="0 0 ${width} ${height}" role="img" aria-label="Time per step">
    ${marks}<polygon class="spread" points="${[...points(history.max), ...points(history.min).reverse()].join(" ")}"/>
    <polyline class="mean" points="${[means[0], ...means].join(" ")}"/></svg>`);
  section.querySelector(".hint").textContent = "The line is the mean over ranks, and the band goes from the fastest "
    + `rank to the slowest. It shows ${history.step.length} of ${data.steps} steps; the worst of all is step `
    + `${data.worst_step}, at ${seconds(data.worst_time)} on rank ${data.worst_rank}.`;
}

function addTimeAxis(section, length) {
  const axis = add(section, "div", {className: "axis hint"});
  for (const part of [0, 1, 2, 3, 4]) add(axis, "span", {textContent: seconds(part * length / 4)});
}

function drawMap(map, title, bands) {
  if (!bands.some((band) => band.some((percent) => percent !== null))) return;
  const section = show("map");
  const bins = bands[0].length;
  const rankOf = (band) => (map.first_band + band) * map.ranks_per_band;
  const lastRank = Math.min(rankOf(bands.length), data.first_rank + data.ranks) - 1;
  add(section, "h3", {textContent: `${title}, from rank ${rankOf(0)} at the top to rank ${lastRank}`});
  const canvas = add(section, "canvas", {width: bins, height: bands.length});
  const pen = canvas.getContext("2d");
  canvas.style.height = `${bands.length * Math.max(1, Math.min(20, Math.floor(256 / bands.length)))}px`;
  bands.forEach((band, row) => band.forEach((percent, bin) => {
    pen.fillStyle = percent >= 80 ? "#6f9fdc" : `hsl(${percent / 2} 85% ${30 + percent / 2.5}%)`;
    if (percent !== null) pen.fillRect(bin, row, 1, 1);
  }));
  canvas.onmousemove = (event) => {
    const within = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    const row = within(event.offsetY / canvas.clientHeight, bands.length);
    const bin = within(event.offsetX / canvas.clientWidth, bins);
    const speed = bands[row][bin] === null ? "not covered" : `${bands[row][bin]}%`;
    canvas.title = `${map.ranks_per_band > 1 ? "From rank" : "Rank"} ${rankOf(row)} at `
      + `${seconds(bin * map.bin_seconds)}: ${speed}`;
  };
  addTimeAxis(section, bins * map.bin_seconds);
}

function drawActivity(activity) {
  const parts = [["compute", "compute", "#4e79a7"], ["text", "formatting text", "#edc948"], ["io", "file I/O", "#f28e2b"],
    ["mpi", "MPI", "#e15759"], ["threads_wait", "waiting for threads", "#b07aa1"],
    ["gpu_wait", "waiting for the GPU", "#59a14f"], ["blocked", "blocked", "#9c9590"],
    ["descheduled", "waiting for a CPU", "#76b7b2"]].filter(([key]) => activity[key].some((time) => time > 0));
  const section = show("activity");
  const [bins, height] = [activity.compute.length, 120];
  const canvas = add(section, "canvas", {width: bins, height});
  const pen = canvas.getContext("2d");
  canvas.style.height = `${height}px`;
  for (let bin = 0; bin < bins; bin++) {
    const whole = parts.reduce((sum, [key]) => sum + activity[key][bin], 0);
    let top = height;
    for (const [key, , colour] of whole > 0 ? parts : []) {
      const bottom = Math.round(top);
      top -= height * activity[key][bin] / whole;
      pen.fillStyle = colour;
      pen.fillRect(bin, Math.round(top), 1, bottom - Math.round(top));
    }
  }
  addTimeAxis(section, bins * activity.bin_seconds);
  const legend = add(section, "p", {className: "legend"});
  for (const [, label, colour] of parts) add(legend, "span", {textContent: label}).style.borderColor = colour;
}

for (const id of ["stages", "events"]) makeSortable(document.getElementById(id));
for (const [id, rows] of [["flame", data.tree], ["stacks", data.stacks || []]]) {
  const tree = growTree(rows);
  if (tree.width > 0) drawFlames(id, tree, tree);
}
if (data.activity && data.activity.compute.length) drawActivity(data.activity);
if (data.history && data.history.step.length) drawSteps(data.history);
if (data.variance) {
  for (const [key, title] of [["compute", "Compute"], ["communication", "Communication"], ["io", "I/O"]]) {
    drawMap(data.variance, title, data.variance[key]);
  }
}

// The report of one run: its charts over time, and the way from each finding to its evidence.
const timeParts = [["compute", "compute", "#4e79a7"], ["text", "formatting text", "#edc948"],
  ["io", "file I/O", "#f28e2b"],
  ["mpi", "MPI", "#e15759"], ["mpi_wait", "MPI waiting", "#e15759"], ["mpi_transfer", "MPI transfer", "#ff9da7"],
  ["threads_wait", "waiting for threads", "#b07aa1"], ["gpu_wait", "waiting for the GPU", "#59a14f"],
  ["blocked", "blocked", "#9c9590"], ["descheduled", "waiting for a CPU", "#76b7b2"]];

function drawBreakdown() {
  const whole = total(Object.values(data.breakdown));
  if (!whole) return;
  const figure = add(document.body, "figure");
  const [bar, legend] = [add(figure, "div", {className: "bar"}), add(figure, "p", {className: "legend"})];
  for (const [key, label, background] of timeParts.filter(([key]) => data.breakdown[key] > whole / 200)) {
    const title = `${label} ${seconds(data.breakdown[key])}`;
    Object.assign(add(bar, "i", {title}).style, {width: percent(data.breakdown[key], whole), background});
    add(legend, "span", {textContent: title}).style.borderColor = background;
  }
  document.querySelector("#findings ol").before(figure);
}

function drawActivity(activity) {
  const parts = timeParts.filter(([key]) => activity[key]?.some((time) => time > 0));
  const places = activity.compute.map((_, bin) => (bin + 0.5) * activity.bin_seconds);
  const shareOf = (some, bin) => total(some.map(([key]) => activity[key][bin] || 0))
    / (total(parts.map(([key]) => activity[key][bin] || 0)) || 1);
  const heights = (count) => places.map((_, bin) => shareOf(parts.slice(0, count), bin));
  addChart(show("activity"), {
    title: "What the ranks' main threads were doing", columns: places,
    x: {from: 0, to: places.length * activity.bin_seconds, name: "Time", format: seconds},
    y: {from: 0, to: 1, name: "Share", format: percent, ticks: [0, 0.25, 0.5, 0.75, 1]},
    legend: parts.map(([, label, colour]) => [colour, label]),
    paint: (plot) => parts.forEach(([, , colour], at) =>
      drawBars(plot, places, activity.bin_seconds, heights(at + 1), colour, heights(at))),
    read: (bin) => `at ${seconds(bin * activity.bin_seconds)}: ` + (parts.filter((part) => shareOf([part], bin) > 0)
      .map((part) => `${part[1]} ${percent(shareOf([part], bin))}`).join(", ") || "nothing recorded"),
  });
}

// A step is longest on a rank that waits as well as on the one that is late, so only a finding can name a rank.
function describeWorstStep() {
  const finding = data.findings.find((each) => each.step === data.worst_step && each.kind === "spike");
  const cause = finding?.event ?? finding?.function;
  const rank = finding?.rank === undefined || data.ranks === 1 ? "" : ` on rank ${finding.rank}`;
  return `The worst is step ${data.worst_step}, at ${seconds(data.worst_time)}.`
    + (cause || rank ? ` The spike finding traces it to ${cause ? quoted(cause) : "its time"}${rank}.` : "");
}

function addSpreadChart(section, title, {step, min, mean, max}, y, mark) {
  const isSpread = data.ranks > 1;
  addChart(section, {
    title, x: stepAxis(step, mark), y, columns: step,
    start: mark && Math.max(0, step.indexOf(mark.step)),
    legend: isSpread && [["var(--accent)", "mean over ranks"], ["var(--pale)", "from the least to the most"]],
    paint(plot) {
      drawSpread(plot, step, min, max);
      drawLine(plot, step, mean, "var(--accent)");
      markWorst(plot, mark);
    },
    read: (at) => `step ${step[at]}: ` + (mean[at] === null ? "no value" : y.format(mean[at])
      + (isSpread ? `, from ${y.format(min[at])} to ${y.format(max[at])}` : "")),
  });
}

// A residual falls by orders of magnitude, which only a logarithmic axis shows.
function addValueChart(section, {name, min, mean, max}, step) {
  const given = [...min, ...max].filter((value) => value !== null);
  const [least, most] = [smallest(given), largest(given)];
  if (least > 0 && most > 1e4 * least) {
    const powers = (values) => values.map((value) => (value === null ? null : Math.log10(value)));
    addSpreadChart(section, name, {step, min: powers(min), mean: powers(mean), max: powers(max)}, {
      from: Math.floor(Math.log10(least)), to: Math.ceil(Math.log10(most)), whole: true, name: "Value, logarithmic",
      format: (power) => number(10 ** power),
    });
  } else {
    addSpreadChart(section, name, {step, min, mean, max}, valueAxis(given, number, "Value"));
  }
}

function drawSteps(history) {
  const section = show("steps");
  addHint(section, `${describeKeptSteps()} ${describeWorstStep()}`);
  addSpreadChart(section, "The whole step", {...history, mean: history.sum.map((sum) => sum / history.ranks)},
    valueAxis([...history.max, data.worst_time], seconds, "Time"), worstOf(data));
  for (const values of history.values || []) addValueChart(section, values, history.step);
}

const evidenceOfKind = {spike: "steps", drift: "steps activity",
  noise: "map activity", communication: "sites", imbalance: "sites", moving_imbalance: "sites",
  reductions: "sites", polling: "sites", hang: "sites",
  io: "activity", text: "activity", serial: "functions", thread_imbalance: "threads", binding: "run",
  unused_cores: "run", overhead: "run"};

function linkFinding(item, finding, choose, searchStacks) {
  const links = add(item, "p", {className: "evidence", textContent: "Evidence:"});
  const link = (id, textContent, onclick = null) => add(links, "a", {href: `#${id}`, textContent, onclick});
  const subjects = data.subjects.filter((each) => (each.by_rank || each.self_by_step) && (
    each.table === "events" ? each.name === finding.event && each.stage === (finding.stage ?? each.stage)
      : each.table === "functions" ? each.name === finding.function && each.by_rank
        : each.table === "stages" && each.name === finding.stage && !finding.event && !finding.function));
  for (const subject of subjects.slice(0, 2)) {
    link("chosen", `${subject.name} by ${subject.by_rank ? "rank" : "step"}`, () => choose(subject));
  }
  if (finding.function && searchStacks) {
    link("stacks", `${finding.function} in the stacks`, () => searchStacks(finding.function));
  }
  const sections = (evidenceOfKind[finding.kind] || "").split(" ").map((id) => document.getElementById(id));
  for (const section of sections.filter((each) => each && !each.hidden)) {
    link(section.id, section.firstElementChild.textContent);
  }
  if (!links.children.length) link("events", "Stages and events");
  return subjects[0];
}

function drawReport() {
  const [tree, stacks] = [growTree(data.tree), growTree(data.stacks)];
  const zooming = "Click a frame to zoom in, and press Escape or click one above it to zoom out.";
  let searchStacks = null;
  drawBreakdown();
  if (data.activity?.compute.length) drawActivity(data.activity);
  if (data.history?.step.length) drawSteps(data.history);
  const choose = startSubjects(stacks);
  const maps = [["compute", "Compute"], ["communication", "Communication"], ["io", "I/O"]];
  for (const [key, title] of data.variance ? maps : []) {
    addMap(show("map"), data.variance, title, data.variance[key]);
  }
  if (tree.width > 0) {
    addHint(show("flame"), "Width is the mean time over ranks. A stage's frame includes the stages pushed above it, so "
      + `Main Stage is the whole run here, while the table of stages gives it only what is left. ${zooming}`);
    addFlames(show("flame"), tree, "the run");
  }
  if (stacks.width > 0) {
    addHint(show("stacks"), "Width is the time of all threads, as a mean over ranks. Functions hang under the stages "
      + `and events that were open. ${zooming}`);
    searchStacks = addFlames(show("stacks"), stacks, "the samples");
  }
  drawTeams();
  drawMpi();
  const items = document.querySelectorAll("#findings li");
  const first = data.findings.map((finding, at) => linkFinding(items[at], finding, choose, searchStacks)).find(Boolean);
  if (first) choose(first);
  const contents = add(document.body, "nav", {ariaLabel: "Contents"});
  for (const section of [...document.querySelectorAll("section:not([hidden])")].slice(1)) {
    add(contents, "a", {href: `#${section.id}`, textContent: section.firstElementChild.textContent});
  }
  document.getElementById("findings").after(contents);
}

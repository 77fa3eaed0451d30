// The charts of one event, stage, function or call site, which the reader chooses.
const quoted = (name) => `"${name}"`;
const groupNames = {events: "Events", stages: "Stages", functions: "Functions, by self time", sites: "MPI call sites"};

function cellOf(subject) {
  const title = {events: `Events in ${subject.stage}`, stages: "Stage", functions: "Functions",
    sites: "MPI call sites"};
  const rows = allRows.get(tableTitled(title[subject.table])) || [];
  const isNamed = (row) => row.cells[0].textContent === subject.name;
  return (["functions", "sites"].includes(subject.table) ? rows[subject.place] : rows.find(isNamed))?.cells[0];
}

function addRankChart(parent, subject) {
  const {ranks, mean, max = mean} = subject.by_rank;
  const width = Math.ceil(ranks / 256);
  const places = mean.map((_, band) => band * width + (width - 1) / 2);
  const slowest = max.indexOf(largest(max));
  addChart(parent, {
    title: `${subject.label} by rank`, x: cellAxis("Rank", 0, mean.length * width - 1), columns: places, start: slowest,
    y: valueAxis(max, seconds, subject.table === "functions" ? "Self time" : "Time"),
    legend: width > 1 && [["var(--accent)", `mean of ${width} ranks`], ["var(--pale)", "the slowest of them"]],
    paint(plot) {
      drawBars(plot, places, width, max, "var(--pale)");
      drawBars(plot, places, width, mean, "var(--accent)");
      drawMark(plot, places[slowest], max[slowest],
        `most: ${width > 1 ? "among " : ""}${bandName(slowest, width, ranks)}`);
    },
    read: (band) => `${bandName(band, width, ranks)}: ${seconds(mean[band])}`
      + (width > 1 ? `, at most ${seconds(max[band])}` : ""),
  });
}

// The worst step is known even if the history has not kept it.
const worstOf = ({worst_step: step, worst_time: time}) => (time > 0 ? {step, time} : undefined);
const markWorst = (plot, worst) => worst && drawMark(plot, worst.step, worst.time, `worst: step ${worst.step}`);

function stepAxis(steps, worst) {
  const shown = worst ? [...steps, worst.step] : steps;
  return cellAxis("Step", smallest(shown), largest(shown));
}

function describeKeptSteps() {
  const kept = data.history.step.length;
  return `The chart has ${kept < data.steps ? `${kept} of the` : "all"} ${data.steps} steps.`;
}

function addStepChart(parent, subject) {
  const steps = data.history.step;
  const series = [[subject.by_step, "var(--accent)", data.ranks > 1 ? "time on the slowest rank" : "time"],
    [subject.self_by_step, "var(--second)",
      `${data.ranks > 1 ? "mean " : ""}${subject.by_step ? "self" : "untimed"} time`]]
    .filter(([times]) => times);
  const [first] = series[0];
  const worst = worstOf(subject);
  if (steps.length < data.steps) {
    addHint(parent, describeKeptSteps() + (worst ? ` The worst is step ${worst.step}, at ${seconds(worst.time)}.` : ""));
  }
  addChart(parent, {
    title: `${subject.label} by step`, x: stepAxis(steps, worst), columns: steps,
    y: valueAxis([...first, worst?.time ?? 0], seconds, "Time"),
    start: first.indexOf(largest(first)), legend: series.map(([, ...key]) => key),
    paint(plot) {
      for (const [times, colour] of [...series].reverse()) drawLine(plot, steps, times, colour);
      markWorst(plot, worst);
    },
    read: (at) => `step ${steps[at]}: ${series.map(([times, , name]) => `${name} ${seconds(times[at])}`).join(", ")}`,
  });
}

// Samples are not kept by step, so a function borrows the steps of the event under which it spends most of its time.
function eventAround(subject, stacks) {
  const stepped = new Map(data.subjects.filter((each) => each.by_step).reverse().map((each) => [each.name, each]));
  const times = new Map();
  for (const node of stacks.nodes.filter((each) => each.name === subject.name)) {
    let above = node.parent;
    while (above && !stepped.has(above.name)) above = above.parent;
    if (above) times.set(stepped.get(above.name), (times.get(stepped.get(above.name)) || 0) + node.time);
  }
  return [...times].sort(([, first], [, second]) => second - first)[0]?.[0];
}

function drawSubject(panel, subject, stacks) {
  const isStepped = (each) => each?.self_by_step?.length > 0;
  const stepped = subject.table === "functions" ? eventAround(subject, stacks) : subject;
  panel.replaceChildren();
  if (subject.by_rank) addRankChart(panel, subject);
  else if (data.ranks > 1) addHint(panel, "The profile has no times by rank for this row.");
  if (isStepped(stepped) && stepped !== subject) {
    addHint(panel, "Samples are not kept by step. "
      + `This function runs mostly in ${quoted(stepped.name)}, whose steps follow.`);
  }
  if (isStepped(stepped)) addStepChart(panel, stepped);
  else addHint(panel, data.steps ? "The profile has no times by step for this row." : "The program marks no time steps.");
}

// Returns the function that chooses a subject, or null if there is nothing to show.
function startSubjects(stacks) {
  const subjects = data.subjects.filter((subject) => subject.table in groupNames);
  for (const subject of data.subjects) {
    subject.cell = cellOf(subject);
    const isAmbiguous = subjects.some((other) => other !== subject && other.name === subject.name && other.stage);
    subject.label ??= subject.table === "sites" ? subject.cell?.textContent ?? subject.name
      : subject.name + (subject.stage && isAmbiguous ? ` in ${subject.stage}` : "");
  }
  if (!subjects.some((subject) => subject.by_rank || subject.self_by_step)) return null;
  const section = show("chosen");
  addHint(section, "Choose one of the costliest rows here, or by its name in a table.");
  const menu = add(section, "select", {ariaLabel: "The row to show"});
  const panel = add(section, "div");
  const groups = {};
  menu.onchange = () => drawSubject(panel, subjects[menu.value], stacks);
  const choose = (subject) => {
    menu.value = subjects.indexOf(subject);
    menu.onchange();
  };
  subjects.forEach((subject, value) => {
    groups[subject.table] ??= add(menu, "optgroup", {label: groupNames[subject.table]});
    add(groups[subject.table], "option", {value, textContent: subject.label});
    if (!subject.cell) return;
    const textContent = subject.cell.textContent;
    subject.cell.textContent = "";
    add(subject.cell, "a", {href: "#chosen", textContent, onclick: () => choose(subject)});
  });
  choose(subjects[0]);
  addEventListener("pageshow", () => setTimeout(menu.onchange));
  return choose;
}

// The charts with a row for each rank or thread: the performance map, MPI's, and the teams'.
const blankKey = (text) => ["var(--blank)", `blank: ${text}`];

function addMap(section, map, title, bands) {
  if (!bands.some((band) => band.some((speed) => speed !== null))) return;
  const [bins, width, end] = [bands[0].length, map.ranks_per_band, data.first_rank + data.ranks];
  const [first, after] = [map.first_band * width, (map.first_band + bands.length) * width];
  const colourOf = (speed) =>
    speed !== null && (speed >= 80 ? "#6f9fdc" : `hsl(${speed / 2} 85% ${30 + speed / 2.5}%)`);
  const figure = addChart(section, {
    title: `${title}: speed against the best for the same work`, height: 64 + Math.min(256, 24 * bands.length),
    x: {from: 0, to: bins * map.bin_seconds, name: "Time", format: seconds},
    y: {...cellAxis("Rank", first, after - 1), downwards: true},
    columns: upTo(bins).map((bin) => (bin + 0.5) * map.bin_seconds),
    rows: bands.map((_, row) => first + row * width + (width - 1) / 2),
    legend: [[colourOf(80), "80% or more"], ...[70, 50, 30, 10].map((speed) => [colourOf(speed), `${speed}%`]),
      blankKey("no work that can be compared")],
    paint: (plot) => drawCells(plot, bands, colourOf, bins * map.bin_seconds, after - 0.5),
    read: (bin, row) => `${bandName(map.first_band + row, width, end)} at ${seconds(bin * map.bin_seconds)}: `
      + (bands[row][bin] === null ? "not covered" : `${bands[row][bin]}%`),
  });
  section.querySelector(".table")?.before(figure);
}

function addMatrix(section, traffic) {
  const {bytes, messages, ranks_per_band: width, world_ranks: ranks} = traffic;
  const sent = bytes.flat().filter((amount) => amount > 0);
  const most = sent.length ? largest(sent) : 16;
  // The scale spans a factor of 16 at least, so that nearly equal amounts look alike.
  const least = smallest([...sent, most / 16]);
  const shade = (share) => `hsl(${50 - 50 * share} 90% ${65 - 27 * share}%)`;
  const colourOf = (amount) => amount > 0 && shade(Math.log(amount / least) / Math.log(most / least));
  const places = bytes.map((_, band) => band * width + (width - 1) / 2);
  const last = bytes.length * width - 1;
  const busiest = bytes.findIndex((row) => row.includes(most));
  const levels = sent.length ? [0, 1, 2, 3, 4].map((part) => least * (most / least) ** (part / 4)) : [];
  const figure = addChart(section, {
    title: "Bytes sent, by world rank", height: 64 + Math.min(400, 60 * bytes.length), columns: places, rows: places,
    x: cellAxis("To rank", 0, last), y: {...cellAxis("From rank", 0, last), downwards: true},
    startRow: busiest, start: bytes[busiest]?.indexOf(most),
    legend: [...levels.map((amount) => [colourOf(amount), prefixed(amount, "B")]), blankKey("nothing sent")],
    paint: (plot) => drawCells(plot, bytes, colourOf, last + 0.5, last + 0.5),
    read: (to, from) => `${bandName(from, width, ranks)} to ${bandName(to, width, ranks)}: `
      + `${prefixed(bytes[from][to], "B")} in ${number(messages[from][to])} messages`,
  });
  return Object.assign(figure, {className: "square"});
}

function addSizes(section, sizes) {
  const classOf = (size) => (size.up_to ? Math.log2(size.up_to) + 1 : 0);
  const [places, counts] = [sizes.map(classOf), sizes.map((size) => size.messages)];
  return addChart(section, {
    title: "Message sizes", y: valueAxis(counts, number, "Messages"), columns: places,
    x: {...cellAxis("Size, up to", places[0], largest(places)), format: (at) => (at ? memory(2 ** (at - 1)) : "empty")},
    paint: (plot) => drawBars(plot, places, 1, counts, "var(--accent)"),
    read: (at) => `up to ${memory(sizes[at].up_to)}: ${number(counts[at])} messages, ${prefixed(sizes[at].bytes, "B")}`,
  });
}

function drawMpi() {
  const section = document.getElementById("sites");
  const putBefore = (title, figure) => tableTitled(title)?.closest(".table").before(figure);
  const sites = data.subjects.filter((subject) => subject.table === "sites" && subject.place < 8 && subject.time > 0);
  if (sites.length) {
    const rows = sites.map(({label, time, wait, upper_wait: upper}) => ({
      name: label, text: `${seconds(time)}, of which ${upper > 0 ? "at most " : ""}${seconds(wait)} is waiting`,
      parts: [[wait, "var(--second)"], [Math.max(time - wait, 0), "var(--accent)"]],
    }));
    putBefore("MPI call sites", addNamedBars(section, "Call sites, as means over ranks", rows,
      [["var(--second)", "waiting for other ranks"], ["var(--accent)", "transfer"]]));
  }
  if (!data.traffic?.sizes.length) return;
  putBefore("Message size", addSizes(section, data.traffic.sizes));
  putBefore("Sent, by world rank", addMatrix(section, data.traffic));
}

function drawTeams() {
  const rows = data.subjects.filter((subject) => subject.threads).map(({label, threads: {count, min, mean, max}}) => ({
    name: label, text: `${count} threads, from ${seconds(min)} to ${seconds(max)}, and ${seconds(mean)} on average`,
    parts: [[min, "var(--accent)"], [mean - min, "var(--pale)"], [max - mean, "var(--second)"]],
  }));
  if (!rows.length) return;
  addNamedBars(show("threads"), "Time on each thread", rows,
    [["var(--accent)", "the fastest thread"], ["var(--pale)", "up to the mean"],
      ["var(--second)", "up to the slowest"]]);
}

// The plots of a scaling study, on an axis of cores that doubles at even intervals.
function drawScaling(runs) {
  const section = show("plots");
  const places = runs.map((run) => Math.log2(run.cores));
  const x = {from: smallest(places) - 0.2, to: largest(places) + 0.2, ticks: [...new Set(places)], name: "Cores",
    format: (place) => String(Math.round(2 ** place))};
  const plotOf = (title, y, series, paintMore = () => {}) => addChart(section, {
    title, x, y, columns: places, height: 240, legend: series.map(([, name, colour]) => [colour, name]),
    paint(plot) {
      for (const [values, , colour, dashes] of series) {
        drawLine(plot, places, values, colour, dashes);
        for (const point of dashes ? [] : pointsOf(plot, places, values)) {
          draw(plot.svg, "circle", {r: 3, transform: `translate(${point})`, style: `fill: ${colour}`});
        }
      }
      paintMore(plot);
    },
    read: (at) => `${runs[at].cores} cores: ` + series.filter(([values]) => values[at] !== null)
      .map(([values, name]) => `${name} ${(y.read || y.format)(values[at])}`).join(", "),
  });
  const column = (key) => runs.map((run) => run[key] ?? null);
  const shareAxis = (values) => valueAxis([1, ...values], percent, "Efficiency");
  const doublings = runs.map((run) => Math.log2(run.speedup));
  const ideal = places.map((place) => place - places[0]);
  plotOf("Speed-up", {from: Math.floor(smallest([...doublings, ...ideal])),
    to: Math.ceil(largest([...doublings, ...ideal])),
    whole: true, name: "Speed-up", format: (power) => number(2 ** power), read: (power) => (2 ** power).toFixed(2)},
  [[doublings, "measured", "var(--accent)"], [ideal, "ideal", "var(--faint)", "4"]]);
  plotOf("Efficiency", shareAxis(column("efficiency")),
    [[column("efficiency"), "measured", "var(--accent)"], [runs.map(() => 0.7), "threshold", "var(--faint)", "4"]]);
  plotOf(`The ${data.basis}, with the spread of repeats`, valueAxis(column("max_time"), seconds, "Time"),
    [[column("time"), "mean", "var(--accent)"]], (plot) => runs.forEach((run, at) => draw(plot.svg, "path",
      {class: "axis", d: `M${plot.x(places[at]) - 4},${plot.y(run.min_time)}h8h-4V${plot.y(run.max_time)}h-4h8`})));
  const factors = [["load_balance", "load balance", "#4e79a7"], ["serialization", "serialization", "#f28e2b"],
    ["transfer", "transfer", "#e15759"], ["computation", "computation", "#59a14f"]]
    .map(([key, ...rest]) => [runs.map((run) => run.factors?.[key] ?? null), ...rest]);
  if (runs.some((run) => run.factors)) {
    plotOf("POP's factors", shareAxis(factors.flatMap(([values]) => values)), factors);
  }
  // The columns narrow as plots are added.
  for (const figure of section.children) figure.repaint();
}

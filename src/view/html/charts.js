// Charts with axes. Each has a line of values, which follows the pointer or the arrow keys.
function draw(parent, tag, attributes, text) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return Object.assign(element, text === undefined ? {} : {textContent: text});
}

function tickStep({from, to, whole}, most) {
  const rough = (to - from) / most || 1;
  const decade = 10 ** Math.floor(Math.log10(rough));
  return Math.max(whole ? 1 : 0, decade * [1, 2, 5, 10].find((factor) => factor * decade >= rough));
}

// An axis is {from, to, name, format}. It may have its own `ticks`, or only `whole` ones.
function ticksOf(axis, most) {
  if (axis.ticks) return axis.ticks.filter((_, at) => at % Math.ceil(axis.ticks.length / most) === 0);
  const step = tickStep(axis, most);
  const [first, last] = [Math.ceil(axis.from / step - 1e-9), Math.floor(axis.to / step + 1e-9)];
  return upTo(Math.min(last - first + 1, 2 * most)).map((at) => Number(((first + at) * step).toPrecision(12)));
}

// An axis from zero, or from a negative value, to a round number.
function valueAxis(values, format, name) {
  const axis = {from: Math.min(0, smallest(values)), to: Math.max(0, largest(values)), format, name};
  const step = tickStep(axis, 4);
  const [from, to] = [Math.floor(axis.from / step) * step, Math.ceil(axis.to / step) * step];
  return {...axis, from, to: to > from ? to : step};
}

// An axis on which each whole number has a cell.
const cellAxis = (name, from, to) => ({from: from - 0.5, to: to + 0.5, name, whole: true, format: String});

function drawAxes(svg, chart, width, height) {
  const [top, right, bottom] = [28, 26, 36];
  const label = (axis, value) => trimmed(axis.format(value));
  const rows = ticksOf(chart.y, 5);
  const left = 14 + 7 * Math.max(7, ...rows.map((value) => label(chart.y, value).length));
  const share = (axis, value) => (value - axis.from) / (axis.to - axis.from || 1);
  const plot = {
    svg, left, top, width: width - left - right, height: height - top - bottom,
    x: (value) => left + plot.width * share(chart.x, value),
    y: (value) => top + plot.height * (chart.y.downwards ? share(chart.y, value) : 1 - share(chart.y, value)),
  };
  for (const value of rows) {
    draw(svg, "path", {class: "rule", d: `M${left - 4},${plot.y(value)}h${plot.width + 4}`});
    draw(svg, "text", {x: left - 7, y: plot.y(value) + 4, "text-anchor": "end"}, label(chart.y, value));
  }
  for (const value of ticksOf(chart.x, Math.max(2, Math.floor(plot.width / 70)))) {
    draw(svg, "path", {class: "axis", d: `M${plot.x(value)},${height - bottom}v4`});
    draw(svg, "text", {x: plot.x(value), y: height - bottom + 17, "text-anchor": "middle"}, label(chart.x, value));
  }
  draw(svg, "path", {class: "axis", d: `M${left},${top}v${plot.height}h${plot.width}`});
  draw(svg, "text", {x: 0, y: 12}, chart.y.name);
  draw(svg, "text", {x: left + plot.width / 2, y: height - 3, "text-anchor": "middle"}, chart.x.name);
  return plot;
}

const nearest = (places, pixel, wanted) => places.reduce(
  (best, place, at) => (Math.abs(pixel(place) - wanted) < Math.abs(pixel(places[best]) - wanted) ? at : best), 0);

// A chart is {title, x, y, columns, paint(plot), read(column, row)}, where `columns` are the places that have values.
// It may have `rows` too, a `height`, a `legend` of [colour, text], and a column at which the cursor will `start`.
function addChart(parent, chart) {
  const figure = add(parent, "figure");
  add(figure, "figcaption", {textContent: chart.title});
  const height = chart.height || 206;
  const svg = draw(figure, "svg", {height, tabindex: 0, role: "img", "aria-label": chart.title});
  const legend = add(figure, "p", {className: "legend"});
  for (const [colour, text] of chart.legend || []) add(legend, "span", {textContent: text}).style.borderColor = colour;
  const values = add(figure, "output", {className: "hint"});
  const rows = chart.rows || [];
  let [column, row] = [chart.start || 0, chart.startRow || 0];
  let plot, cursor;
  const point = (newColumn, newRow) => {
    column = Math.max(0, Math.min(newColumn, chart.columns.length - 1));
    row = Math.max(0, Math.min(newRow, rows.length - 1));
    const across = rows.length ? `M${plot.left},${plot.y(rows[row])}h${plot.width}` : "";
    cursor?.remove();
    cursor = draw(svg, "path", {class: "cursor",
      d: `M${plot.x(chart.columns[column])},${plot.top}v${plot.height}${across}`});
    values.textContent = chart.read(column, row);
  };
  const paint = () => {
    svg.replaceChildren();
    plot = drawAxes(svg, chart, Math.max(svg.getBoundingClientRect().width, 280), height);
    chart.paint(plot);
  };
  svg.onpointermove = (event) => {
    const box = svg.getBoundingClientRect();
    point(nearest(chart.columns, plot.x, event.clientX - box.left), nearest(rows, plot.y, event.clientY - box.top));
  };
  svg.addEventListener("focus", () => point(column, row));
  svg.onpointerleave = svg.onblur = () => document.activeElement === svg || cursor?.remove();
  svg.onkeydown = (event) => {
    const stride = event.shiftKey ? 10 : 1;
    const move = {ArrowLeft: [-stride, 0], ArrowRight: [stride, 0], Home: [-Infinity, 0], End: [Infinity, 0],
      ...(rows.length && {ArrowUp: [0, -stride], ArrowDown: [0, stride]})}[event.key];
    if (!move) return;
    event.preventDefault();
    point(column + move[0], row + move[1]);
  };
  figure.repaint = paint;
  paint();
  return figure;
}

addEventListener("resize", () => document.querySelectorAll("figure").forEach((figure) => figure.repaint?.()));

function pointsOf(plot, places, values) {
  return places.flatMap((place, at) =>
    (values[at] === null ? [] : `${plot.x(place).toFixed(1)},${plot.y(values[at]).toFixed(1)}`));
}

function drawLine(plot, places, values, colour, dashes = "") {
  const points = pointsOf(plot, places, values);
  draw(plot.svg, "polyline", {class: "line", style: `stroke: ${colour}`, "stroke-dasharray": dashes,
    points: [...points.slice(0, 1), ...points].join(" ")});
}

function drawSpread(plot, places, lows, highs) {
  const points = [...pointsOf(plot, places, highs), ...pointsOf(plot, places, lows).reverse()];
  draw(plot.svg, "polygon", {style: "fill: var(--pale)", points: points.join(" ")});
}

// Each bar is `width` wide on the x axis, around its place.
function drawBars(plot, places, width, highs, colour, lows = []) {
  const whole = plot.x(width) - plot.x(0);
  const pixels = whole > 12 ? Math.min(0.85 * whole, 90) : whole;
  const d = places.map((place, at) => `M${plot.x(place) - pixels / 2},${plot.y(lows[at] || 0)}V${plot.y(highs[at])}`
    + `h${pixels}V${plot.y(lows[at] || 0)}z`).join("");
  draw(plot.svg, "path", {d, style: `fill: ${colour}`, "shape-rendering": "crispEdges"});
}

function drawMark(plot, place, value, text) {
  const [x, y] = [plot.x(place), plot.y(value)];
  const isOnRight = x > plot.left + plot.width / 2;
  draw(plot.svg, "circle", {class: "mark", cx: x, cy: y, r: 4});
  draw(plot.svg, "text",
    {class: "mark", x: x + (isOnRight ? -8 : 8), y: y - 5, "text-anchor": isOnRight ? "end" : "start"}, text);
}

// Fills the plot up to (right, bottom) with a cell for each value. A null colour leaves the cell blank.
function drawCells(plot, cells, colourOf, right, bottom) {
  const canvas = Object.assign(document.createElement("canvas"), {width: cells[0].length, height: cells.length});
  const pen = canvas.getContext("2d");
  cells.forEach((values, row) => values.forEach((value, column) => {
    const colour = colourOf(value);
    if (colour) Object.assign(pen, {fillStyle: colour}).fillRect(column, row, 1, 1);
  }));
  const box = {x: plot.left, y: plot.top, width: plot.x(right) - plot.left, height: plot.y(bottom) - plot.top};
  draw(plot.svg, "rect", {...box, style: "fill: var(--blank)"});
  draw(plot.svg, "image", {...box, href: canvas.toDataURL(), preserveAspectRatio: "none"});
}

// Bars under their names, for rows of {name, text, parts: [[seconds, colour]]}.
function addNamedBars(parent, title, rows, legend) {
  const figure = add(parent, "figure", {className: "bars"});
  const axis = valueAxis(rows.map((row) => total(row.parts.map(([time]) => time))), seconds);
  add(figure, "figcaption", {textContent: title});
  for (const row of rows) {
    const line = add(figure, "div", {title: row.text, tabIndex: 0});
    add(line, "span", {textContent: row.name});
    add(line, "span", {className: "hint", textContent: row.text});
    const bar = add(line, "div", {className: "bar"});
    for (const [time, background] of row.parts) {
      Object.assign(add(bar, "i").style, {width: percent(time, axis.to), background});
    }
  }
  const ticks = add(figure, "p", {className: "ticks hint"});
  for (const tick of ticksOf(axis, 4)) {
    add(ticks, "span", {textContent: trimmed(seconds(tick))}).style.left = percent(tick, axis.to);
  }
  const key = add(figure, "p", {className: "legend"});
  for (const [colour, text] of legend) add(key, "span", {textContent: text}).style.borderColor = colour;
  return figure;
}

// The flame graphs of the events and of the sampled stacks.

// Threads can make a frame's children add up to more than its own time; it is then as wide as they are.
function growTree(rows) {
  const top = {name: "", time: 0, children: [], inside: 0};
  const path = [top];
  top.nodes = rows.map(([depth, name, time, isStage]) => {
    const node = {name, time, isStage, parent: path[depth], children: [], inside: 0};
    node.parent.children.push(node);
    path[depth + 1] = node;
    return node;
  });
  for (const node of [...top.nodes].reverse()) {
    node.width = Math.max(node.time, node.inside);
    node.parent.inside += node.width;
  }
  return Object.assign(top, {width: top.inside});
}

function timeMatching(node, matches) {
  return matches(node) ? node.width : total(node.children.map((child) => timeMatching(child, matches)));
}

function addFlames(section, top, whole) {
  const [rowHeight, narrowest] = [22, 0.001];
  const search = add(section, "input", {type: "text", placeholder: "Search", ariaLabel: `Search ${whole}`});
  const found = add(section, "span", {className: "hint", role: "status"});
  const frames = add(section, "div", {className: "frames"});
  const values = add(section, "output", {className: "hint"});
  const wanted = () => search.value.trim().toLowerCase();
  const matches = (node) => wanted() !== "" && node.name.toLowerCase().includes(wanted());
  let zoomed = top;
  const paint = (focused) => {
    let deepest = 0;
    const drawFrame = (node, left, width, depth) => {
      const title = `${node.name}: ${seconds(node.time)}, ${percent(node.time, top.width)} of ${whole}`;
      const tell = () => { values.textContent = title; };
      const frame = add(frames, "button", {textContent: width > 0.02 ? node.name : "", title, ariaLabel: title,
        className: matches(node) ? "match" : "", onclick: () => paint(zoomed = node), onfocus: tell,
        onpointerenter: tell});
      Object.assign(frame.style, {left: `${100 * left}%`, width: `${100 * width}%`, top: `${depth * rowHeight}px`});
      const hue = [...node.name].reduce((sum, letter) => (31 * sum + letter.codePointAt(0)) % 47, 0);
      if (!node.isStage) frame.style.setProperty("--frame", `hsl(${hue + 5} 75% var(--lightness))`);
      if (node === focused) frame.focus({preventScroll: true});
      deepest = Math.max(deepest, depth);
    };
    const drawInside = (node, start, depth) => {
      let left = start;
      for (const child of node.children) {
        const width = child.width / zoomed.width;
        if (width >= narrowest || child === focused) {
          drawFrame(child, left, width, depth);
          drawInside(child, left, depth + 1);
        }
        left += width;
      }
    };
    const above = [];
    for (let node = zoomed; node !== top; node = node.parent) above.unshift(node);
    frames.textContent = "";
    above.forEach((node, depth) => drawFrame(node, 0, 1, depth));
    drawInside(zoomed, 0, above.length);
    frames.style.height = `${(deepest + 1) * rowHeight}px`;
  };
  // Escape goes out to the first frame that is wider, and leaves the focus on the one that was zoomed.
  frames.onkeydown = (event) => {
    const before = zoomed;
    if (event.key !== "Escape" || before === top) return;
    while (zoomed !== top && zoomed.width < 1.01 * before.width) zoomed = zoomed.parent;
    paint(before);
  };
  search.oninput = () => {
    const time = timeMatching(top, matches);
    found.textContent = time ? `${seconds(time)}, ${percent(time, top.width)} of ${whole}`
      : wanted() && "Nothing matches.";
    paint();
  };
  paint();
  return (text) => {
    search.value = text;
    search.oninput();
  };
}

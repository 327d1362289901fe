// A graph on the page: links for its nodes, over one SVG for its edges.

// In pixels. The style sheet's type sizes are chosen to fit these.
const NODE = { width: 170, height: 68 };
const LABEL = { height: 16, widthPerLetter: 6, padding: 10 };
const MARGIN = 20;
const ARROW_HALF_WIDTH = 3.2;

const SMALLEST_SCALE = 0.85;
const LONGEST_NODE_NAME = 15;

/** Return whether a plan fits a width without scrolling. */
const fits = (plan, room) => plan.width * SMALLEST_SCALE <= room;

/**
 * Build a frame that draws `planFor(its width)`, and draws again when that width changes. The first
 * of `focusIds` is kept in sight, and all of them stand out.
 */
function drawing(planFor, focusIds = []) {
  const frame = html("div.drawing", { role: "group", "aria-label": "Lineage" });
  let room;

  /** Draw, scroll sideways to a record, and return its box. */
  frame.redraw = (centreId) => {
    room = frame.clientWidth;
    const plan = planFor(room);
    const scale = clamp(room / plan.width, SMALLEST_SCALE, 1);
    fill(frame, canvas(plan, focusIds, scale));
    const box = [...frame.querySelectorAll(".node")].find((node) => node.dataset.id === centreId);
    if (box) {
      const offset = box.getBoundingClientRect().x - frame.getBoundingClientRect().x;
      frame.scrollLeft += offset - (room - NODE.width) / 2;
    }
    return box;
  };
  frame.fit = () => {
    if (frame.clientWidth && frame.clientWidth !== room) frame.redraw(focusIds[0]);
  };
  // Drawing changes the frame's height, which an observer must not do while it is being told.
  new ResizeObserver(() => requestAnimationFrame(frame.fit)).observe(frame);
  return frame;
}

/** Draw a container's new frames at once, so that its height is known before it is scrolled. */
function fitDrawings(container) {
  for (const frame of container.querySelectorAll(".drawing")) frame.fit();
}

/** How the layout's `along` and `across` map to the screen. */
const RUNNING_DOWN = {
  size: (width, height) => ({ along: height, across: width }),
  point: ({ along, across }) => ({ x: MARGIN + across, y: MARGIN + along }),
};
const RUNNING_RIGHT = {
  size: (width, height) => ({ along: width, across: height }),
  point: ({ along, across }) => ({ x: MARGIN + along, y: MARGIN + across }),
};

/** Return the plan of a graph: its nodes and edges with their places, and its size. */
function arranged(graph, { size, point }) {
  const boxOf = (width, height) => ({ width, height, size: size(width, height) });
  const nodes = graph.nodes.map((node) => ({ ...node, ...boxOf(NODE.width, NODE.height) }));
  const nodesById = keyed(nodes);
  const edges = graph.edges.map(({ from, to, why }) => {
    const words = leadsTo(why);
    const label = boxOf(words.length * LABEL.widthPerLetter + LABEL.padding, LABEL.height);
    const tone = why === "caused" ? "blame" : "";
    return { from: nodesById.get(from), to: nodesById.get(to), words, tone, label };
  });
  const corner = point(layOut(nodes, edges));
  return { nodes, edges, point, width: corner.x + MARGIN, height: corner.y + MARGIN };
}

function canvas({ nodes, edges, point, width, height }, focusIds, zoom) {
  const lines = edges.map((edge) => edgeLine(edge, point));
  const labels = edges.map((edge) => {
    return html(`span.label.${edge.tone}`, { style: styleOfSlot(edge.label, point) }, edge.words);
  });

  function lightEdgesOf(node) {
    edges.forEach((edge, index) => {
      const isLit = edge.from === node || edge.to === node;
      lines[index].classList.toggle("lit", isLit);
      labels[index].classList.toggle("lit", isLit);
    });
  }

  // In reading order, which is also the order of the Tab key.
  const inOrder = nodes.toSorted(
    (one, other) => one.along - other.along || one.across - other.across,
  );
  const boxes = inOrder.map((node) => {
    const box = nodeBox(recordOf(node.id));
    box.classList.toggle("focus", focusIds.includes(node.id));
    box.onmouseenter = box.onfocus = () => lightEdgesOf(node);
    box.onmouseleave = box.onblur = () => lightEdgesOf(null);
    return html("div", { style: styleOfSlot(node, point) }, box, node.folds.map(foldMark));
  });

  const style = { width: px(width), height: px(height), zoom };
  const background = svg("svg", { width, height, "aria-hidden": true }, lines);
  return html("div.canvas", { style }, background, labels, boxes);
}

function styleOfSlot(slot, point) {
  const middle = point(slot);
  return {
    left: px(middle.x - slot.width / 2),
    top: px(middle.y - slot.height / 2),
    width: px(slot.width),
    height: px(slot.height),
  };
}

function edgeLine(edge, point) {
  function at(along, across) {
    const { x, y } = point({ along, across });
    return `${x} ${y}`;
  }

  const curves = pairwise(edge.points).map(([from, to]) => {
    const middle = (from.along + to.along) / 2;
    return `C${at(middle, from.across)} ${at(middle, to.across)} ${at(to.along, to.across)}`;
  });
  const start = edge.points[0];
  const tip = edge.points.at(-1);
  const base = tip.along - ARROW_LENGTH * Math.sign(tip.along - start.along);
  const corners = [
    at(tip.along, tip.across),
    at(base, tip.across - ARROW_HALF_WIDTH),
    at(base, tip.across + ARROW_HALF_WIDTH),
  ];
  return svg(
    `g.edge.${edge.tone}`,
    svg("path.line", { d: `M${at(start.along, start.across)}${curves.join("")}` }),
    svg("path.head", { d: `M${corners.join("L")}z` }),
  );
}

function nodeBox(record) {
  const top = html("span.top", html("span.sort", nodeName(record)));
  const state = stateOf(record);
  if (state) top.append(html(`span.state.${toneOf(state)}`, state));
  const box = link(`.node.${hueOf(record)}`, record.id, top, html("span.title", record.title));
  box.title = visible(`${record.id}\n${record.title}`);
  return box;
}

/** People know a rule by its id. Of a long one the end is kept, since paths share their starts. */
function nodeName(record) {
  if (record.type !== "rule") return sortOf(record);
  if (record.id.length <= LONGEST_NODE_NAME) return record.id;
  // An ADR is known by the number that opens its file's name.
  if (record.kind === "adr") return fileName(record).slice(0, LONGEST_NODE_NAME - 1) + "…";
  return "…" + record.id.slice(1 - LONGEST_NODE_NAME);
}

const fileName = (record) => record.file.split("/").at(-1);

/** Build the mark for a node's edges that are not drawn: a button, if they can be. */
function foldMark({ way, count, unfold }) {
  const meaning = `${figure(count)} more ${way.words}`;
  const text = `+${compact(count)}`;
  if (!unfold) return html(`span.fold.${way.name}`, { title: `${meaning}, not drawn` }, text);
  const attributes = { onclick: unfold, title: meaning, "aria-label": `Draw some of ${meaning}` };
  return html(`button.fold.${way.name}`, attributes, text);
}

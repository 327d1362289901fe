// A layered drawing of a directed graph, after Sugiyama. First half: the layers and their order.
//
// Nodes take the even layers. An edge has a slot in every layer that it passes, and the first of
// its slots is as big as its label. Slots never overlap and edges bend only between layers, so
// nothing can run through a label or a node.
//
// Sizes and places are `along` the flow and `across` it, which serves for drawings that run down
// and for those that run to the right.

const LAYERS_BETWEEN_NODES = 2;
const WIDTH_OF_A_PASSING_EDGE = 4;
const ORDERING_SWEEPS = 24;

/** Give each node and label its middle, and each edge its `points`. Return the size of it all. */
function layOut(nodes, edges) {
  const arcs = withoutCycles(nodes, edges);
  rank(nodes, arcs);
  const layers = ordered(layered(nodes, arcs));
  const across = placeAcross(layers);
  const along = placeAlong(layers);
  arcs.forEach(trace);
  return { across, along };
}

/** Return each edge as an arc from `top` to `bottom`, turned round where it would close a cycle. */
function withoutCycles(nodes, edges) {
  const leaving = Map.groupBy(edges, (edge) => edge.from);
  const onPath = new Set();
  const visited = new Set();
  const arcs = [];

  function visit(node) {
    if (visited.has(node)) return;
    visited.add(node);
    onPath.add(node);
    for (const edge of leaving.get(node) ?? []) {
      if (onPath.has(edge.to)) arcs.push({ edge, isTurned: true, top: edge.to, bottom: node });
      else arcs.push({ edge, isTurned: false, top: node, bottom: edge.to });
      visit(edge.to);
    }
    onPath.delete(node);
  }

  nodes.forEach(visit);
  return arcs;
}

/** Give each node its `layer`, by the longest path to it from the top. */
function rank(nodes, arcs) {
  const arcsInto = Map.groupBy(arcs, (arc) => arc.bottom);
  const arcsOutOf = Map.groupBy(arcs, (arc) => arc.top);

  function layerOf(node) {
    const incoming = arcsInto.get(node) ?? [];
    node.layer ??= Math.max(0, ...incoming.map((arc) => layerOf(arc.top) + LAYERS_BETWEEN_NODES));
    return node.layer;
  }
  nodes.forEach(layerOf);

  // A node that leads to more than it comes from has shorter edges just above its nearest use.
  for (const node of nodes.toSorted((one, other) => other.layer - one.layer)) {
    const incoming = arcsInto.get(node) ?? [];
    const outgoing = arcsOutOf.get(node) ?? [];
    if (outgoing.length > incoming.length) {
      node.layer = Math.min(...outgoing.map((arc) => arc.bottom.layer)) - LAYERS_BETWEEN_NODES;
    }
  }
}

/** Return the layers as lists of slots, each of which knows the slots `above` and `below` it. */
function layered(nodes, arcs) {
  const layers = [];

  function add(slot, layer) {
    Object.assign(slot, { above: [], below: [], layer });
    layers[layer] ??= [];
    layers[layer].push(slot);
    return slot;
  }

  for (const node of nodes) add(node, node.layer);
  for (const arc of arcs) {
    const labelLayer = arc.top.layer + 1;
    arc.slots = [arc.top, add(arc.edge.label, labelLayer)];
    for (let layer = labelLayer + 1; layer < arc.bottom.layer; layer++) {
      arc.slots.push(add({ size: { along: 0, across: WIDTH_OF_A_PASSING_EDGE } }, layer));
    }
    arc.slots.push(arc.bottom);
    for (const [upper, lower] of pairwise(arc.slots)) {
      upper.below.push(lower);
      lower.above.push(upper);
    }
  }
  return layers.filter(Boolean);
}

/** Return each item with the one after it. */
const pairwise = (items) => items.slice(1).map((item, index) => [items[index], item]);

/** Sort the layers downward and upward in turn, and return the order with the fewest crossings. */
function ordered(layers) {
  layers.forEach(numberSlots);
  let best = { crossings: Infinity };
  for (let sweep = 0; sweep < ORDERING_SWEEPS && best.crossings > 0; sweep++) {
    // The sort keeps ties as they are, so every third sweep tries them the other way round.
    if (sweep % 3 === 2) layers.forEach((layer) => layer.reverse());
    if (sweep % 2 === 0) layers.forEach((layer) => sortByNeighbours(layer, "above"));
    else layers.toReversed().forEach((layer) => sortByNeighbours(layer, "below"));

    const crossings = sum(layers.map(crossingsBelow));
    if (crossings < best.crossings) best = { crossings, layers: layers.map((layer) => [...layer]) };
  }
  return best.layers;
}

/** Give each slot its `place` between 0 and 1, so that layers of any length can be compared. */
function numberSlots(layer) {
  layer.forEach((slot, index) => {
    slot.place = (index + 0.5) / layer.length;
  });
}

function sortByNeighbours(layer, side) {
  function wantedPlace(slot) {
    const neighbours = slot[side];
    if (!neighbours.length) return slot.place;
    return sum(neighbours.map((neighbour) => neighbour.place)) / neighbours.length;
  }
  layer.sort((one, other) => wantedPlace(one) - wantedPlace(other));
  numberSlots(layer);
}

/** Count the pairs of edges that leave this layer in one order and reach the next in the other. */
function crossingsBelow(layer) {
  const endsOf = (slot) => slot.below.map((end) => end.place).sort((one, other) => one - other);
  const ends = layer.flatMap(endsOf);
  const crossingsOf = (end, index) => ends.slice(index + 1).filter((later) => later < end).length;
  return sum(ends.map(crossingsOf));
}

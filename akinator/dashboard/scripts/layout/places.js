// A layered drawing, second half: where each slot stands, and the points that each edge passes.

// In pixels.
const GAP = { along: 16, across: 14 };
const ARROW_LENGTH = 6;
const SLIGHTEST_BEND = 7;
const WIDEST_PORT_GAP = 14;
const MOST_EXTRA_GAP = 32;

const EXTRA_GAP_PER_PIXEL_SIDEWAYS = 1 / 8;
const PLACING_SWEEPS = 240;
const PULL_TO_THE_MIDDLE = 0.004;
const STIFFNESS_BETWEEN_BENDS = 8;

/**
 * Give each slot its place `across`, and return the width of it all. Every piece of an edge is a
 * spring, and a weak one holds each slot to the middle.
 */
function placeAcross(layers) {
  const slots = layers.flat();
  slots.forEach(attachSprings);
  for (let sweep = 0; sweep < PLACING_SWEEPS; sweep++) {
    const inTurn = sweep % 2 ? layers : layers.toReversed();
    for (const layer of inTurn) settle(layer, GAP.across);
  }
  const start = Math.min(...slots.map((slot) => slot.across - slot.size.across / 2));
  for (const slot of slots) slot.across = Math.round(slot.across - start);
  return Math.max(...slots.map((slot) => slot.across + slot.size.across / 2));
}

/** Give a slot its `weight`, and a `wish` for the place where its springs would balance. */
function attachSprings(slot) {
  const springs = [
    ...slot.above.map((upper) => ({ end: upper, stiffness: stiffnessOf(upper, slot) })),
    ...slot.below.map((lower) => ({ end: lower, stiffness: stiffnessOf(slot, lower) })),
  ];
  const addPull = (total, spring) => total + spring.end.across * spring.stiffness;
  slot.weight = PULL_TO_THE_MIDDLE + sum(springs.map((spring) => spring.stiffness));
  slot.wish = () => springs.reduce(addPull, 0) / slot.weight;
  slot.across = 0;
}

/** A piece that shares neither end is the stiffest, so edges fan out once and then run straight. */
function stiffnessOf(upper, lower) {
  const stiffness = 1 / (upper.below.length * lower.above.length) ** 2;
  const touchesANode = upper.id || lower.id;
  if (touchesANode) return stiffness;
  return stiffness * STIFFNESS_BETWEEN_BENDS;
}

/**
 * Move a layer's slots as near their wishes as their order and sizes allow. Slots that would
 * overlap are joined into a block, which moves as one ("pool adjacent violators").
 */
function settle(slots, gap) {
  const blocks = [];
  const shiftOf = (block) => block.pull / block.weight;
  let taken = 0;
  slots.forEach((slot, index) => {
    slot.offset = taken + slot.size.across / 2;
    taken += slot.size.across + gap;
    const pull = (slot.wish() - slot.offset) * slot.weight;
    const block = { first: index, weight: slot.weight, pull };
    while (blocks.length && shiftOf(blocks.at(-1)) > shiftOf(block)) {
      const before = blocks.pop();
      block.first = before.first;
      block.weight += before.weight;
      block.pull += before.pull;
    }
    blocks.push(block);
  });
  blocks.forEach((block, index) => {
    const members = slots.slice(block.first, blocks[index + 1]?.first);
    for (const slot of members) slot.across = shiftOf(block) + slot.offset;
  });
}

/** Give each slot its place `along` and its layer's `depth`, and return the length of it all. */
function placeAlong(layers) {
  let reached = 0;
  for (const layer of layers) {
    const depth = Math.max(...layer.map((slot) => slot.size.along));
    for (const slot of layer) Object.assign(slot, { along: reached + depth / 2, depth });
    // Layers stand further apart where edges have far to go sideways.
    const sideways = Math.max(0, ...layer.flatMap(distancesToSlotsBelow));
    const extraGap = Math.min(sideways * EXTRA_GAP_PER_PIXEL_SIDEWAYS, MOST_EXTRA_GAP);
    reached += depth + GAP.along + extraGap;
  }
  return reached - GAP.along;
}

function distancesToSlotsBelow(slot) {
  return slot.below.map((lower) => Math.abs(lower.across - slot.across));
}

/**
 * Return where the edge toward one of a node's neighbours meets the node: in the middle half of its
 * side, and in line with that neighbour if it can be.
 */
function portOf(node, neighbours, toward) {
  const reach = node.size.across / 4;
  const last = neighbours.length - 1;
  const gap = Math.min(WIDEST_PORT_GAP, (2 * reach) / Math.max(1, last));
  const inOrder = neighbours.toSorted((one, other) => one.across - other.across);
  const ports = inOrder.map((neighbour, index) => {
    const least = node.across - reach + index * gap;
    const most = node.across + reach - (last - index) * gap;
    const wish = () => clamp(neighbour.across, least, most);
    return { neighbour, size: { across: 0 }, weight: 1, wish };
  });
  settle(ports, gap);
  return ports.find((port) => port.neighbour === toward).across;
}

/** Give an arc's edge its `points`: straight through each layer, and under its arrowhead. */
function trace({ edge, slots, top, bottom, isTurned }) {
  const points = [];

  function runStraight(across, from, to) {
    points.push({ along: from, across }, { along: to, across });
  }

  const start = top.along + top.depth / 2;
  const firstRun = isTurned ? ARROW_LENGTH : 1;
  runStraight(portOf(top, top.below, slots[1]), start, start + firstRun);
  const firstPointOfLabel = points.length;
  for (const slot of slots.slice(1, -1)) {
    runStraight(slot.across, slot.along - slot.depth / 2, slot.along + slot.depth / 2);
  }
  const end = bottom.along - bottom.depth / 2;
  runStraight(portOf(bottom, bottom.above, slots.at(-2)), end - ARROW_LENGTH, end);

  // A bend of a few pixels looks like a mistake.
  for (const [before, point] of pairwise(points)) {
    if (Math.abs(point.across - before.across) < SLIGHTEST_BEND) point.across = before.across;
  }
  edge.label.across = points[firstPointOfLabel].across;
  if (isTurned) points.reverse();
  edge.points = points;
}

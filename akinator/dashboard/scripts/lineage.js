// The part of a lineage that is worth drawing: a few records a step, with the rest folded.

const STEPS_DRAWN = 3;
const STEPS_DRAWN_OF_A_CHAIN = 2;
const ADDED_BY_UNFOLDING = 6;
const MOST_NODES = 120;
const MOST_SUCCESSORS_DRAWN = 30;
const WIDTHS_TO_TRY = [8, 6, 5, 4, 3, 2]; // in records a step

/** The two ways to go from a record. `countAbsent` counts neighbours that the page lacks. */
const BEFORE = {
  name: "before",
  words: "that it cites",
  neighboursOf: (id) => sourcesOf(id).map((edge) => edge.from),
  countAbsent: (id) => recordOf(id).more_sources ?? 0,
};
const AFTER = {
  name: "after",
  words: "citing it",
  neighboursOf: variedDependants,
  countAbsent: (id) => recordOf(id).more_dependants ?? 0,
};

/** Return what cites a record, with one of each way of citing before a second of any. */
function variedDependants(id) {
  const byWhy = Map.groupBy(dependantsOf(id), (edge) => edge.why);
  return inTurns([...byWhy.values()]).map((edge) => edge.to);
}

/** Return the first item of each list, then the second of each, and so on. */
function inTurns(lists) {
  const turns = Math.max(0, ...lists.map((list) => list.length));
  const items = [];
  for (let turn = 0; turn < turns; turn++) {
    for (const list of lists) {
      if (turn < list.length) items.push(list[turn]);
    }
  }
  return items;
}

/** Build a drawing of what a record came from and led to, on to whatever replaced it. */
function lineageOf(id) {
  const successors = successionOf(id).slice(0, MOST_SUCCESSORS_DRAWN);
  const ways = [BEFORE, AFTER];
  return foldedDrawing({ focusIds: [id], ways, steps: STEPS_DRAWN, alsoDrawn: successors });
}

/** Build a drawing of the part of a chain that is near some of its records. */
function partOfChain(chainIds, focusIds) {
  const members = new Set(chainIds);
  const ways = [BEFORE, AFTER].map((way) => ({
    ...way,
    neighboursOf: (id) => way.neighboursOf(id).filter((neighbour) => members.has(neighbour)),
    countAbsent: () => 0,
  }));
  return foldedDrawing({ focusIds, ways, steps: STEPS_DRAWN_OF_A_CHAIN, alsoDrawn: [] });
}

/**
 * Build a drawing that is as wide as there is room for, and that the reader can unfold. It goes
 * `subject.steps` each of `subject.ways` from `subject.focusIds`, and adds `subject.alsoDrawn`.
 */
function foldedDrawing(subject) {
  let unfoldings = [];
  let width;

  function planOfWidth(recordsAStep) {
    return arranged(neighbourhood(subject, recordsAStep, unfoldings, unfold), RUNNING_DOWN);
  }

  function planFor(room) {
    // Chosen once, so that unfolding only ever adds records.
    width ??= widestThatFits(planOfWidth, room);
    return planOfWidth(width);
  }

  function unfold(way, id) {
    unfoldings = [...unfoldings, { way: way.name, id }];
    frame.redraw(id)?.focus({ preventScroll: true });
  }

  function restore(remembered) {
    unfoldings = remembered;
  }

  const frame = drawing(planFor, subject.focusIds);
  return remembering(frame, { read: () => unfoldings, restore });
}

function widestThatFits(planOfWidth, room) {
  // A layout is costly, so none is made for a row that is too wide by itself.
  const candidates = WIDTHS_TO_TRY.filter((width) => width * NODE.width * SMALLEST_SCALE < room);
  return candidates.find((width) => fits(planOfWidth(width), room)) ?? WIDTHS_TO_TRY.at(-1);
}

/** Return the graph to draw: `width` records a step each way, and what the reader unfolded. */
function neighbourhood({ focusIds, ways, steps, alsoDrawn }, width, unfoldings, unfold) {
  const held = new Set(focusIds);
  const reach = { steps, width, unfoldings };
  const reached = new Map(ways.map((way) => [way, walk(way, focusIds, held, reach)]));
  alsoDrawn.forEach((id) => held.add(id));

  const graph = graphAmong([...held]);
  const nodesById = keyed(graph.nodes);
  for (const [way, ids] of reached) {
    for (const id of ids) {
      const undrawn = new Set(way.neighboursOf(id).filter((neighbour) => !held.has(neighbour)));
      const fold = { way, count: undrawn.size + way.countAbsent(id) };
      if (undrawn.size > 0 && held.size < MOST_NODES) fold.unfold = () => unfold(way, id);
      if (fold.count > 0) nodesById.get(id).folds.push(fold);
    }
  }
  return graph;
}

/** Add the records that lie one way to `held`, a step at a time. Return those that it reached. */
function walk(way, startIds, held, { steps, width, unfoldings }) {
  const reached = [];
  let frontier = startIds;
  for (let step = 1; frontier.length > 0; step++) {
    reached.push(...frontier);
    const next = [];
    if (step <= steps) {
      // In turns, so that one busy record does not hide what the others lead to.
      next.push(...holdSome(inTurns(frontier.map(way.neighboursOf)), held, width));
    }
    for (const { id } of unfoldings.filter((unfolding) => unfolding.way === way.name)) {
      if (frontier.includes(id)) {
        next.push(...holdSome(way.neighboursOf(id), held, ADDED_BY_UNFOLDING));
      }
    }
    frontier = next;
  }
  return reached;
}

/** Add the first few ids that are new to `held`, and return them. */
function holdSome(ids, held, most) {
  const room = clamp(MOST_NODES - held.size, 0, most);
  const added = [...new Set(ids)].filter((id) => !held.has(id)).slice(0, room);
  added.forEach((id) => held.add(id));
  return added;
}

/** Return the graph of some records and the edges between them. */
function graphAmong(ids) {
  const held = new Set(ids);
  const edges = ids.flatMap(sourcesOf).filter((edge) => held.has(edge.from));
  return {
    nodes: ids.map((id) => ({ id, folds: [] })),
    edges: edges.filter((edge) => edge.from !== edge.to),
  };
}

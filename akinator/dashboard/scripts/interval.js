// A lesson's effect. Only a trial gives a number, and every plot has the same axis.

const AXIS_STEPS = 5; // the axis ends at a multiple of 20 points
const PLOT = { height: 22, middle: 11, dotRadius: 4 };
const AXIS_END = axisEnd();

function axisEnd() {
  const ends = data.effects.flatMap((effect) => effect.interval ?? []);
  const farthest = Math.max(0, ...ends.map(Math.abs));
  return clamp(Math.ceil(farthest * AXIS_STEPS), 1, AXIS_STEPS) / AXIS_STEPS;
}

/** Return a change in a share as signed percentage points. */
function inPoints(share) {
  const points = Math.round(share * 100);
  if (points > 0) return `+${points}`;
  if (points < 0) return `−${-points}`;
  return "0";
}

const onAxis = (share) => `${50 + 50 * clamp(share / AXIS_END, -1, 1)}%`;
const axis = () => html("span.axis", asCells([-AXIS_END, 0, AXIS_END].map(inPoints)));
const isMeasured = (effect) => Boolean(effect.interval) && effect.effect !== null;
const armsInWords = (effect) =>
  `${figure(effect.given)} given, ${figure(effect.withheld)} withheld`;

function effectInWords({ effect, interval: [low, high] }) {
  return `${inPoints(effect)} points (${inPoints(low)} to ${inPoints(high)})`;
}

function intervalPlot(effect) {
  const [low, high] = effect.interval.map(onAxis);
  const level = { y1: PLOT.middle, y2: PLOT.middle };
  return svg(
    `svg.interval.${toneOf(effect.verdict)}`,
    { role: "img", "aria-label": effectInWords(effect) },
    svg("line.track", { x1: 0, x2: "100%", ...level }),
    svg("line.zero", { x1: "50%", x2: "50%", y1: 0, y2: PLOT.height }),
    svg("line.range", { x1: low, x2: high, ...level }),
    svg("circle", { cx: onAxis(effect.effect), cy: PLOT.middle, r: PLOT.dotRadius }),
  );
}

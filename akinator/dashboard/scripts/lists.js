// Lists that may be long: shown a part at a time, as tables, and under filters.

const ROWS_AT_FIRST = 50;
const MORE_TIMES_THE_FIRST = 4;
const MOST_FILTERS = 8;

/**
 * Put the first few items into a container, and return it with a button for more. Drawing
 * thousands at once would make the page slow.
 */
function paged(container, items, draw, atFirst = ROWS_AT_FIRST) {
  let shown = 0;
  const button = html("button.more", { onclick: showMore });

  function showUntil(count) {
    const added = items.slice(shown, count).map((item) => draw(item));
    container.append(...added);
    shown += added.length;
    button.hidden = shown === items.length;
    fill(button, `Show more (${figure(items.length - shown)} left)`);
    return added;
  }

  function showMore() {
    const [firstAdded] = showUntil(shown + atFirst * MORE_TIMES_THE_FIRST);
    // The button may vanish, and would take the keyboard's place with it.
    const firstLink = firstAdded.closest("a") ?? firstAdded.querySelector("a");
    firstLink?.focus({ preventScroll: true });
  }

  showUntil(atFirst);
  return [remembering(container, { read: () => shown, restore: showUntil }), button];
}

const asCells = (contents) => contents.map((content) => html("span", content));

/** Build rows that each open a record. `columns` is the class that sets their widths. */
function table({ columns, headings, cellsOf, atFirst }, ids) {
  const box = html(`div.box.table.${columns}`, html("div.row.head", asCells(headings)));
  const row = (id) => link(".row", id, asCells(cellsOf(recordOf(id))));
  return paged(box, ids, row, atFirst);
}

/**
 * Build a list with buttons that narrow it to one group. The choice is kept in the address, under
 * the name `option`.
 */
function filtered({ option = "only", groupOf, draw }, ids) {
  const bySize = [...Map.groupBy(ids, groupOf)]
    .map(([name, members]) => ({ name, value: name, members }))
    .sort((one, other) => other.members.length - one.members.length);
  const groups = [{ name: "all", value: "", members: ids }, ...bySize.slice(0, MOST_FILTERS)];
  for (const group of groups) {
    const onclick = () => replaceRoute({ [option]: group.value });
    group.button = html("button", { onclick }, group.name, countMark(group.members.length));
  }

  const list = html("div.filtered");
  let chosen;
  list.followRoute = () => {
    const wanted = groups.find((group) => group.value === route[option]) ?? groups[0];
    if (wanted === chosen) return;
    chosen = wanted;
    for (const group of groups) group.button.setAttribute("aria-pressed", group === chosen);
    fill(list, draw(chosen.members));
  };
  list.followRoute();

  if (bySize.length < 2) return list;
  const buttons = groups.map((group) => group.button);
  return [html("div.filters", buttons), list];
}

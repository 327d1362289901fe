// The frame: tabs, the footer, and keeping the page in step with its address.

const view = byId("view");
const ROOM_BEFORE_THE_CURRENT_TAB = 120; // in pixels, where the tabs scroll sideways
const TABS = new Map([
  ["orient", { name: "Orient", draw: orientTab, count: data.totals.debt }],
  ["rules", { name: "Rules", draw: rulesTab, count: data.totals.rules }],
  ["lessons", { name: "Lessons", draw: lessonsTab, count: data.totals.lessons }],
  ["decisions", { name: "Decisions", draw: decisionsTab, count: data.totals.decisions }],
  ["work", { name: "Work", draw: workTab, count: data.totals.problems + data.totals.starts }],
  ["playbook", { name: "Playbook", draw: playbookTab, count: data.totals["promoted rules"] }],
]);

// What the page shows now.
let drawnRoute = {};
let drawnStep;

const isSearching = () => route.q.trim() !== "";

function tabLink([tab, { name, count }]) {
  const anchor = html("a", { href: `#${tab}` }, name);
  if (count > 0) anchor.append(html("span.count", compact(count)));
  if (tab === route.tab && !isSearching()) anchor.setAttribute("aria-current", "page");
  return anchor;
}

function showTabLinks() {
  const tabs = byId("tabs");
  const hadFocus = tabs.contains(document.activeElement);
  fill(tabs, [...TABS].map(tabLink));
  const current = tabs.querySelector("[aria-current]");
  if (!current) return;
  if (hadFocus) current.focus({ preventScroll: true });
  tabs.scrollLeft = current.offsetLeft - ROOM_BEFORE_THE_CURRENT_TAB;
}

function showTab() {
  showTabLinks();
  // Setting the same value would move the cursor of someone who is typing.
  if (searchBox.value !== route.q) searchBox.value = route.q;
  const draw = isSearching() ? searchTab : TABS.get(route.tab).draw;
  fill(view, draw());
  scrollTo(0, 0);
}

/** Bring the page in line with its address, and with a remembered place if there is one. */
function followAddress(place) {
  readRoute();
  if (!TABS.has(route.tab)) route.tab = FIRST_TAB;

  const isNewTab = route.tab !== drawnRoute.tab || route.q !== drawnRoute.q;
  if (isNewTab) {
    showTab();
    restoreStates(view, place?.view.states ?? []);
  }
  if (isNewTab || route.id !== drawnRoute.id) {
    showPanel();
    restoreStates(panel, place?.panel.states ?? []);
  }
  view.querySelector(".filtered")?.followRoute();
  fitDrawings(document);
  updateLinks();
  drawnRoute = { ...route };
}

/** Links carry the rest of the view with them, so they change whenever a filter does. */
function updateLinks() {
  for (const anchor of document.querySelectorAll("a[data-id]")) {
    anchor.href = addressOf({ id: anchor.dataset.id });
  }
  for (const anchor of view.querySelectorAll("a[data-id]")) {
    anchor.classList.toggle("chosen", anchor.dataset.id === route.id);
  }
}

/** Follow a link, Back or Forward. */
function navigate() {
  // The address has changed already, but the page still shows the step that is being left.
  placesByStep.set(drawnStep, readPlace());
  drawnStep = presentStep();
  const place = placesByStep.get(drawnStep);
  const wasOpen = drawnRoute.id;
  const listBefore = addressOf({ ...drawnRoute, id: "" });
  followAddress(place);

  const isSameList = listBefore === addressOf({ id: "" });
  if (!isSameList) scrollTo(0, 0);
  if (route.id) panel.focus();
  else if (isSameList) focusLinkTo(wasOpen);
  if (place) {
    scrollTo(0, place.view.scroll);
    panel.scrollTop = place.panel.scroll;
  }
}

/** When the panel closes, the keyboard goes on from the record that was open. */
function focusLinkTo(id) {
  const links = [...view.querySelectorAll("a.row, a.step")];
  links.find((anchor) => anchor.dataset.id === id)?.focus();
}

function footer() {
  const written = `Written by akinator on ${moment(data.at)}.`;
  if (!data.left_out.length) return html("p", `${written} Nothing was left out.`);
  const cuts = {};
  for (const { what, shown, total, command } of data.left_out) {
    cuts[`${figure(total - shown)} of ${figure(total)} ${what}`] = html("code", command);
  }
  return [html("p", `${written} Left out:`), facts(cuts)];
}

addEventListener("hashchange", navigate);
addEventListener("routed", () => followAddress());
fill(byId("foot"), footer());
navigate();

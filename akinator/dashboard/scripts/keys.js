// The keyboard, and the choice of light or dark.

const searchBox = byId("search");
const KEYS = new Map([
  ["/", beginSearch],
  ["j", () => stepThroughRecords(1)],
  ["k", () => stepThroughRecords(-1)],
  ["t", switchTheme],
  ["w", widenPanel],
  ["?", () => byId("keys").togglePopover()],
  ["Escape", closeTopmost],
]);
const KEYS_WHILE_SEARCHING = new Map([
  ["Enter", focusFirstResult],
  ["ArrowDown", focusFirstResult],
  ["Escape", endSearch],
]);

function switchTheme() {
  const { dataset } = document.documentElement;
  const ofSystem = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const present = dataset.theme ?? ofSystem;
  dataset.theme = present === "dark" ? "light" : "dark";
}

/** Move to the next or previous record of the tab. An open panel follows. */
function stepThroughRecords(by) {
  const links = [...byId("view").querySelectorAll("a.row, a.step")];
  if (!links.length) return;
  let index = links.indexOf(document.activeElement);
  if (index === -1) index = links.findIndex((anchor) => anchor.dataset.id === route.id);
  const next = links[clamp(index + by, 0, links.length - 1)];
  next.focus();
  if (route.id) replaceRoute({ id: next.dataset.id });
}

function beginSearch() {
  searchBox.focus();
  searchBox.select();
}

function focusFirstResult() {
  byId("view").querySelector("a.row")?.focus();
}

function endSearch() {
  searchBox.blur();
  replaceRoute({ q: "", sort: "" });
}

function closeTopmost() {
  if (byId("keys").matches(":popover-open")) byId("keys").hidePopover();
  else if (route.id) go({ id: "" });
  else endSearch();
}

/** Return what a key does here, or undefined if it is left to the browser. */
function actionFor(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return undefined;
  if (event.target === searchBox) return KEYS_WHILE_SEARCHING.get(event.key);
  const numberedTab = byId("tabs").children[Number(event.key) - 1];
  if (numberedTab) return () => numberedTab.click();
  return KEYS.get(event.key);
}

addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
searchBox.oninput = () => replaceRoute({ q: searchBox.value });
byId("theme").onclick = switchTheme;

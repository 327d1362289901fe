// The reader's place in each step of the history, so that Back and Forward return to it.
//
// The browser cannot do this by itself: it would scroll before the view is drawn, and it knows
// nothing of lists that were extended and drawings that were unfolded.

history.scrollRestoration = "manual";

const placesByStep = new Map();

/** Return the name of the history's present step, and name it if it is new. */
function presentStep() {
  if (!history.state) history.replaceState(String(Math.random()), "");
  return history.state;
}

/** Mark an element as having a state that is part of the reader's place. */
function remembering(element, { read, restore }) {
  element.classList.add("remembers");
  element.memory = { read, restore };
  return element;
}

function readStates(container) {
  const elements = [...container.getElementsByClassName("remembers")];
  return elements.map((element) => element.memory.read());
}

/** Give a newly drawn container the states that `readStates` found when it was last shown. */
function restoreStates(container, states) {
  // The collection is live, so it takes in what an extended list brings with it.
  const elements = container.getElementsByClassName("remembers");
  states.forEach((state, index) => elements[index]?.memory.restore(state));
}

function readPlace() {
  return {
    view: { states: readStates(byId("view")), scroll: scrollY },
    panel: { states: readStates(byId("panel")), scroll: byId("panel").scrollTop },
  };
}

// Moving a card: to another column, which sets its status, or within its own, which moves its story in the file.
// The card is drawn in its new place at once, and goes back if the change is refused.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let dragged = null;

const cardOf = (target) => board.cardNamed(target.closest?.(".card")?.dataset.name);
const takesCards = (status) => status && status !== "unknown";

function focusCard(name) {
  const card = board.cardNamed(name);
  const column = board.columns.find(({ status }) => status === card?.status);
  const missing = column ? column.cards.indexOf(card) + 1 - column.list.childElementCount : 0;
  // Drawing thousands of cards to reach one would stall the page.
  if (missing > 0) missing <= 10 * PAGE ? column.drawMore(missing) : column.list.prepend(board.drawnAs(name) ?? board.draw(card));
  board.drawnAs(name)?.querySelector("summary").focus();
}

function moved(card, ops) {
  sendPatch(ops).catch(tellRefusal);
  board.redraw(true);
  focusCard(card.name);
}

function setStatus(card, status) {
  if (!takesCards(status) || status === card.status) return;
  card.status = status;
  moved(card, [{ op: "set_status", story: card.name, status }]);
}

// A patch can only put a story after another. So to go before one, it goes after it, and the two change places.
function takePlace(card, other) {
  if (!other || other === card) return;
  const { cards } = board.data;
  const [from, to] = [cards.indexOf(card), cards.indexOf(other)];
  const [behind, ahead] = [{ op: "move", story: card.name, after: other.name }, { op: "move", story: other.name, after: card.name }];
  cards.splice(to, 0, ...cards.splice(from, 1));
  moved(card, from < to ? [behind] : [behind, ahead]);
}

function onArrow(event, card, [across, down]) {
  const at = board.columns.findIndex(({ status }) => status === card.status);
  const { cards } = board.columns[at];
  const [beside, row] = [board.columns[at + across], cards.indexOf(card)];
  if (event.shiftKey) return across ? setStatus(card, beside?.status) : takePlace(card, cards[row + down]);
  const ahead = across > 0 ? board.columns.slice(at + 1) : board.columns.slice(0, at).reverse();
  const next = across ? ahead.find((column) => column.cards.length)?.cards[0] : cards[row + down];
  if (next) focusCard(next.name);
}

function moveMenu(card) {
  const others = board.data.columns.filter(([status]) => takesCards(status) && status !== card.status);
  const menu = element("select", "", new Option("Move to…", ""), ...others.map(([status, name]) => new Option(name, status)));
  menu.ariaLabel = "Move to";
  menu.addEventListener("change", () => setStatus(card, menu.value));
  return menu;
}

function markTarget(column) {
  for (const { root } of board.columns) root.classList.toggle("target", root === column);
}

function endDrag() {
  if (dragged) hold.end();
  dragged = null;
  markTarget(null);
}

board.root.addEventListener("keydown", (event) => {
  const card = event.target.matches("summary") && cardOf(event.target);
  if (!card || !ARROWS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  onArrow(event, card, ARROWS[event.key]);
});
board.root.addEventListener("dragstart", (event) => {
  if (dragged || !event.target.matches?.("summary")) return;
  dragged = cardOf(event.target);
  event.dataTransfer.setData("text/plain", dragged.name);
  hold.begin();
});
board.root.addEventListener("dragover", (event) => {
  const column = event.target.closest(".column");
  const isTarget = dragged && takesCards(column?.dataset.status);
  markTarget(isTarget && column);
  if (isTarget) event.preventDefault();
});
board.root.addEventListener("drop", (event) => {
  const [card, status] = [dragged, event.target.closest(".column")?.dataset.status];
  if (!card) return;
  event.preventDefault();
  endDrag();
  if (status === card.status) takePlace(card, cardOf(event.target));
  else setStatus(card, status);
});
board.root.addEventListener("dragend", endDrag);

// The board: a column for each status, which draws a page of its cards at a time.

const PAGE = 50;

class Column {
  constructor(status, name, board) {
    this.status = status;
    this.board = board;
    this.size = element("span", "quiet");
    this.list = element("ul", "scroll");
    this.more = element("button", "more", "Show more");
    this.more.addEventListener("click", () => this.drawMore(PAGE)[0].querySelector("summary").focus());
    this.root = element("div", `column ${status}`, element("h3", "", name, " ", this.size), this.list, this.more);
    this.root.dataset.status = status;
  }

  show(matching, keepsPlace) {
    const { childElementCount, scrollTop } = this.list;
    this.cards = matching.filter((card) => card.status === this.status);
    this.size.textContent = number(this.cards.length);
    this.list.replaceChildren();
    this.drawMore(Math.max(PAGE, keepsPlace ? childElementCount : 0));
    return () => (this.list.scrollTop = keepsPlace ? scrollTop : 0);
  }

  drawMore(most) {
    const drawn = this.list.childElementCount;
    const page = this.cards.slice(drawn, drawn + most).map((card) => this.board.draw(card));
    this.list.append(...page);
    this.more.hidden = drawn + most >= this.cards.length;
    return page;
  }
}

class Board {
  columns = [];
  // A live page lets cards be dragged, and puts controls in them.
  isMovable = false;
  controlsOf = () => [];

  constructor(root) {
    this.root = root;
    this.filters = new Filters(root.querySelector("form"), () => this.redraw(false));
  }

  load() {
    this.data = JSON.parse(document.getElementById("cards").textContent);
    this.byName = new Map(this.data.cards.map((card) => [card.name, card]));
    this.filters.offer(this.data.choices);
    this.redraw(true);
  }

  cardNamed(name) {
    return this.byName.get(name);
  }

  drawnAs(name) {
    return this.root.querySelector(`.card[data-name="${CSS.escape(name)}"]`);
  }

  draw(card) {
    const drawn = drawCard(card);
    const summary = drawn.querySelector("summary");
    summary.draggable = this.isMovable;
    summary.addEventListener("click", () => this.fill(drawn));
    return drawn;
  }

  // Most cards are never opened, so the inside is drawn only then.
  fill(drawn) {
    const [details, card] = [drawn.firstChild, this.cardNamed(drawn.dataset.name)];
    if (details.childElementCount === 1) details.append(...this.controlsOf(card), ...drawInside(card, this));
    return details;
  }

  open(name) {
    const drawn = this.drawnAs(name);
    if (drawn) this.fill(drawn).open = true;
  }

  // With `keepsPlace`, what was open, scrolled to or focused stays so.
  redraw(keepsPlace) {
    const opened = keepsPlace ? [...this.root.querySelectorAll(".card:has(> [open])")] : [];
    const focused = document.activeElement.closest(".card");
    this.arrangeColumns();
    const matching = this.filters.apply(this.data.cards);
    const scrollsBack = this.columns.map((column) => column.show(matching, keepsPlace));
    opened.forEach(({ dataset }) => this.open(dataset.name));
    scrollsBack.forEach((scrollBack) => scrollBack());
    if (focused) this.drawnAs(focused.dataset.name)?.querySelector("summary").focus({ preventScroll: true });
    this.root.querySelector("output").value = `${number(matching.length)} of ${number(this.data.cards.length)} shown`;
  }

  arrangeColumns() {
    if (this.columns.map(({ status }) => status).join() === this.data.columns.map(([status]) => status).join()) return;
    this.columns = this.data.columns.map(([status, name]) => new Column(status, name, this));
    this.root.querySelector(".columns").replaceChildren(...this.columns.map(({ root }) => root));
  }

  showOnly({ epic, story }) {
    history.replaceState(this.filters.shown, "");
    history.pushState(null, "", "#board");
    this.filters.choose(story === undefined ? { epic: epic && `=${epic}` } : { words: story });
    this.root.scrollIntoView();
    const first = story === undefined ? this.root.querySelector(".card") : this.drawnAs(story);
    if (story !== undefined) this.open(story);
    first?.querySelector("summary").focus({ preventScroll: true });
  }
}

const isTyping = ({ target }) => target.matches("input:not([type=checkbox]), textarea, select");

const board = new Board(document.getElementById("board"));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-epic], a[data-story]");
  if (!link) return;
  event.preventDefault();
  board.showOnly(link.dataset);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !isTyping(event) && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    board.filters.form.elements.words.focus();
  }
});
board.load();

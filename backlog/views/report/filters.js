// The board's search and filters. They are kept in the tab's history, so that Back and a reload bring them back.

const ANY = "*";
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"' };

const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const withoutTags = (html = "") => html.replace(/<dt>.*?<\/dt>|<[^>]*>|&\w+;/g, (mark) => ENTITIES[mark] ?? "");

// An id or a number is matched whole: US-11 is not in US-110, nor E2 in PHASE2.
function patternOf(word) {
  const escaped = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(/^[a-z\d].*\d$|^\d$/.test(word) ? `(?<![a-z\\d])${escaped}(?!\\.?\\d)` : escaped);
}

class Filters {
  constructor(form, onChange) {
    this.form = form;
    this.onChange = onChange;
    this.selects = [...form.querySelectorAll("select")];
    form.addEventListener("input", () => this.choose(this.shown));
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("keydown", ({ key }) => key === "Escape" && this.choose({}));
    // A link to another section makes an entry without a state, and leaves the filters as they are.
    addEventListener("popstate", ({ state }) => (state ? this.choose(state) : history.replaceState(this.shown, "")));
  }

  get shown() {
    return Object.fromEntries(new FormData(this.form));
  }

  // The value of "(none)" is empty. Each other has "=" before it, so that none can be taken for ANY.
  offer(choices) {
    this.epicTitles = new Map(choices.epic);
    for (const select of this.selects) {
      const own = choices[select.name].map(([value, label]) => new Option(label, `=${value}`));
      select.replaceChildren(select.options[0], ...own, new Option("(none)", ""));
      select.hidden = !own.length;
    }
    this.show(history.state ?? {});
  }

  show(chosen) {
    const { words, ready } = this.form.elements;
    if (words.value !== (chosen.words ?? "")) words.value = chosen.words ?? "";
    ready.checked = "ready" in chosen;
    for (const select of this.selects) {
      select.value = chosen[select.name] ?? ANY;
      if (select.selectedIndex < 0) select.value = ANY;
    }
  }

  choose(chosen) {
    this.show(chosen);
    this.onChange();
    history.replaceState(chosen, "");
  }

  searchable(card) {
    const facts = [card.name, card.plan, this.epicTitles.get(card.epic), card.priority, card.owners?.map((each) => `@${each}`)];
    const texts = [withoutTags(card.title), withoutTags(card.text), card.labels?.map((each) => `#${each}`), card.due];
    return folded([facts, texts].flat(2).join("\n"));
  }

  apply(cards) {
    const { words, ready, ...chosen } = this.shown;
    const wanted = Object.entries(chosen).filter(([, value]) => value !== ANY);
    const has = (values, value) => (value ? values.includes(value.slice(1)) : !values.length);
    const fitting = cards.filter(
      (card) => (!ready || card.ready) && wanted.every(([key, value]) => has([card[key] ?? []].flat(), value)),
    );
    const query = words.trim().toLowerCase();
    if (!query) return fitting;
    const named = fitting.filter((card) => card.name.toLowerCase() === query || card.id?.toLowerCase() === query);
    const patterns = folded(query).split(/\s+/).map(patternOf);
    const matches = (card) => patterns.every((pattern) => pattern.test((card.searchable ??= this.searchable(card))));
    return named.length ? named : fitting.filter(matches);
  }
}

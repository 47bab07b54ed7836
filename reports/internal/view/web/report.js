// The report's list of cases: its filters, its search and the differences between outputs.
// Users' text only ever enters the page as text nodes.

/** @typedef {{arm: string, result: string, repeats?: string, output: string, note?: string}} Side */
/**
 * @typedef {object} Case
 * @property {string} id
 * @property {string} [group]
 * @property {string} metric
 * @property {string} outcome
 * @property {string} [input]
 * @property {string} [expected]
 * @property {Side} own
 * @property {Side} [baseline]
 */

const PAGE_SIZE = 25;
const OPEN_AT_FIRST = 2;
/** The most pairs of tokens that a comparison may weigh, which keeps it quick. */
const MOST_PAIRS = 8e6;
/** @type {Record<string, {mark: string, plural: string}>} */
const OUTCOMES = {
  loss: { mark: "▼", plural: "Losses" },
  shortfall: { mark: "✗", plural: "Shortfalls" },
  missing: { mark: "!", plural: "Missing" },
  win: { mark: "▲", plural: "Wins" },
};

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const node = document.getElementById(id);
  if (!(node instanceof type)) throw new Error(`the page has no #${id}`);
  return node;
}

/** Ways to cut a text into tokens, finest first: words and symbols, lines, the whole. */
const TOKENS = [/(?:[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+|\S)\s*|\s+/gu, /[^\n]+\n*|\n+/g, /.+/gs];

/**
 * Finds a longest common subsequence, and says which tokens of each list are in it.
 * @param {string[]} a
 * @param {string[]} b
 * @returns {[boolean[], boolean[]]}
 */
function shared(a, b) {
  const width = b.length + 1;
  const lengths = new Uint16Array((a.length + 1) * width);
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      const at = i * width + j;
      lengths[at] = a[i] === b[j] ? lengths[at + width + 1] + 1 : Math.max(lengths[at + width], lengths[at + 1]);
    }
  }
  const inA = a.map(() => false);
  const inB = b.map(() => false);
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) inA[i++] = inB[j++] = true;
    else if (lengths[(i + 1) * width + j] >= lengths[i * width + j + 1]) i++;
    else j++;
  }
  return [inA, inB];
}

/**
 * Wraps each run of tokens that the other text lacks in the given tag.
 * @param {string[]} words
 * @param {boolean[]} kept
 * @param {string} tag
 */
function marked(words, kept, tag) {
  const nodes = [];
  for (let start = 0, end = 0; start < words.length; start = end) {
    while (end < words.length && kept[end] === kept[start]) end++;
    const run = words.slice(start, end).join("");
    const visible = run.trimEnd() || run;
    if (kept[start]) nodes.push(run);
    else nodes.push(element(tag, "", visible), run.slice(visible.length));
  }
  return nodes;
}

/**
 * @param {string} before
 * @param {string} after
 * @returns {[(Node | string)[], (Node | string)[]]}
 */
function diff(before, after) {
  const [[a, b]] = TOKENS
    .map((token) => [before.match(token) ?? [], after.match(token) ?? []])
    .filter(([a, b]) => a.length * b.length <= MOST_PAIRS);
  const [inA, inB] = shared(a.map((word) => word.trimEnd()), b.map((word) => word.trimEnd()));
  // Long texts with little in common would be all marks.
  const longer = Math.max(a.length, b.length);
  if (longer > 30 && inA.filter(Boolean).length < longer / 4) return [[before], [after]];
  return [marked(a, inA, "del"), marked(b, inB, "ins")];
}

/**
 * @param {string} className
 * @param {string} title
 * @param {(Node | string)[]} content
 * @param {Side} [side]
 */
function pane(className, title, content, side) {
  const text = element("pre", "", ...content);
  if (!text.textContent) text.append(element("i", "", "no text"));
  const node = element("div", className, element("h4", "", element("span", "", title), element("b", "", side?.result ?? "")), text);
  if (side?.repeats) node.append(element("p", "note", side.repeats));
  if (side?.note) node.append(element("p", "note", element("b", "", "Note: "), side.note));
  return node;
}

/**
 * Sets the output beside the baseline's or, without one, beside what was expected.
 * @param {Case} c
 * @param {boolean} markDifferences
 */
function caseBody(c, markDifferences) {
  const body = element("div", "body");
  if (c.input) body.append(pane("wide", "Input", [c.input]));
  if (c.expected && c.baseline) body.append(pane("wide", "Expected", [c.expected]));
  const other = c.baseline?.output ?? c.expected;
  if (other === undefined) {
    body.append(pane("wide", c.own.arm, [c.own.output], c.own));
    return body;
  }
  const [left, right] = markDifferences && other && c.own.output ? diff(other, c.own.output) : [[other], [c.own.output]];
  body.append(
    pane("", c.baseline ? `${c.baseline.arm} (baseline)` : "Expected", left, c.baseline),
    pane("", c.own.arm, right, c.own),
  );
  return body;
}

/**
 * @param {Case} c
 * @param {boolean} open
 * @param {boolean} markDifferences
 */
function caseRow(c, open, markDifferences) {
  const row = document.createElement("details");
  row.className = "case";
  row.append(element("summary", "",
    element("span", `badge ${c.outcome}`, `${OUTCOMES[c.outcome].mark} ${c.outcome}`),
    element("b", "id", c.id),
    element("span", "where", [c.own.arm, c.metric, c.group].filter(Boolean).join(" · "),
      element("span", "gist", (c.own.note ?? c.own.output).slice(0, 200))),
    element("span", "result", c.baseline ? `${c.baseline.result} → ${c.own.result}` : c.own.result),
  ));
  const fill = () => {
    if (row.children.length === 1) row.append(caseBody(c, markDifferences));
  };
  row.addEventListener("toggle", fill);
  row.open = open;
  if (open) fill();
  return row;
}

/**
 * Offers a menu of values, unless there is only one.
 * @param {string} id
 * @param {(string | undefined)[]} values
 */
function menu(id, values) {
  const select = byId(id, HTMLSelectElement);
  const distinct = [...new Set(values)].filter((value) => value !== undefined).sort();
  select.append(...distinct.map((value) => new Option(value, value)));
  select.hidden = distinct.length < 2;
  return select;
}

/**
 * Adds a radio button for an outcome, or for all with "".
 * @param {string} outcome
 */
function outcomeButton(outcome) {
  const radio = Object.assign(document.createElement("input"), { type: "radio", name: "outcome", value: outcome, checked: !outcome });
  const count = element("span", "");
  byId("outcomes", HTMLElement).append(element("label", "", radio, `${OUTCOMES[outcome]?.plural ?? "All"} `, count));
  return { radio, count };
}

/** @param {Case[]} cases */
function browse(cases) {
  const form = byId("filters", HTMLFormElement);
  const search = byId("search", HTMLInputElement);
  const marking = byId("diff", HTMLInputElement);
  const list = byId("list", HTMLElement);
  const more = byId("more", HTMLButtonElement);
  const arm = menu("arm", cases.map((c) => c.own.arm));
  const metric = menu("metric", cases.map((c) => c.metric));
  const group = menu("group", cases.map((c) => c.group));
  const buttons = ["", ...Object.keys(OUTCOMES).filter((outcome) => cases.some((c) => c.outcome === outcome))].map(outcomeButton);
  byId("outcomes", HTMLElement).hidden = buttons.length <= 2;
  const texts = cases.map((c) =>
    [c.id, c.group, c.input, c.expected, c.own.output, c.own.note, c.baseline?.output, c.baseline?.note].join("\n").toLowerCase());
  let matches = cases;

  const showMore = () => {
    const from = list.children.length;
    const rows = matches.slice(from, from + PAGE_SIZE).map((c, i) => caseRow(c, from + i < OPEN_AT_FIRST, marking.checked));
    list.append(...rows);
    more.hidden = list.children.length === matches.length;
    byId("count", HTMLElement).textContent = matches.length
      ? `Showing ${list.children.length.toLocaleString("en")} of ${matches.length.toLocaleString("en")}.`
      : "No case matches.";
    return rows;
  };

  const filter = () => {
    const query = search.value.trim().toLowerCase();
    const found = cases.filter((c, i) => texts[i].includes(query) &&
      ["", c.own.arm].includes(arm.value) && ["", c.metric].includes(metric.value) && ["", c.group].includes(group.value));
    // An id is often a short number that many outputs contain, so its own case comes first.
    found.sort((a, b) => Number(b.id.toLowerCase() === query) - Number(a.id.toLowerCase() === query));
    for (const { radio, count } of buttons) {
      const ofOutcome = found.filter((c) => ["", c.outcome].includes(radio.value));
      count.textContent = ofOutcome.length.toLocaleString("en");
      if (radio.checked) matches = ofOutcome;
    }
    list.replaceChildren();
    showMore();
  };

  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => showMore()[0].querySelector("summary")?.focus());
  form.hidden = false;
  filter();
}

/** @type {Case[]} */
const cases = JSON.parse(byId("case-data", HTMLScriptElement).text);
if (cases.length > 0) browse(cases);

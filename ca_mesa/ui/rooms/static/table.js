// The screen of a round: the score, the restaurants, and what to do now.
import { counted, h, sum } from "./common.js";

export const GREAT = "🤩", BAD = "🤢";
const STAYED = "💙", LEFT = "🚪";
const PRAISE = ["Delicious!", "Superb!", "What a feast!", "Chef's kiss!", "Perfection!"];
const MOANS = ["Burnt to a crisp.", "Cold and soggy.", "Far too salty.", "A hair in the soup.", "Was that fish?"];

/** What is particular to this seat's world. */
export function seatRules({ neighbours, chart, wording }) {
  return [
    neighbours > 0 && ["👥", `You see where ${counted(neighbours, "neighbour")} ate, and if they ` +
      `stayed ${STAYED} or left ${LEFT}, but never how their meal was. Some may be bots.`],
    chart && ["📊", "A chart counts everyone's visits so far."],
    !neighbours && !chart && ["🙈", "You see nobody else, so trust your own taste."],
    wording && ["💬", wording],
  ].filter(Boolean);
}

export function table(rules, view, move, help) {
  const meals = view.step === "choose" ? view.meals : [...view.meals, view.success];
  const n = rules.restaurants.length;
  const columns = n <= 8 ? 2 : n <= 12 ? 3 : 4;
  const lines = view.round === 1 ? 1 : 2 + 2 * (view.neighbours > 0) + Boolean(view.chart);
  const cards = rules.restaurants.map((_, place) => card(rules, view, (place + view.first) % n, move));
  const marks = Array.from({ length: Math.min(rules.rounds, 40) }, (_, place) => {
    const meal = meals[place + Math.max(0, meals.length - 40)];
    return h(`i.${meal ? "great" : meal === false ? "bad" : meal === null ? "missed" : ""}`);
  });
  return [
    h("header",
      h("div", h("b.round", `Round ${view.round} of ${rules.rounds}`), h("small", "Goal: the most great meals")),
      h("span.clock"),
      h("b.score", { "aria-label": "Great meals so far" }, `${GREAT} ${meals.filter(Boolean).length}`),
      h("button", { id: "help", onclick: help, "aria-label": "The rules" }, "?"),
      h("div.marks", { "aria-hidden": "true" }, marks)),
    h(`div.cards.columns${columns}`, { style: { "--columns": columns, "--lines": lines } }, cards),
    h("footer", { "aria-live": "polite" }, prompt(rules, view, meals, move)),
  ];
}

function card(rules, view, obj, move) {
  const [name, sign] = rules.restaurants[obj];
  const [bad, great] = view.results[obj].map((n, result) => n + (view.choice === obj && view.success == result));
  const count = (icon, n, words) => h(`span.${n ? "some" : "none"}`, { role: "img", "aria-label": `${n} ${words}` }, `${icon}${n}`);
  const others = (kind, label, short, [left, stayed]) =>
    h(`span.line.${kind}.${left + stayed ? "" : "empty"}`, h("small.long", label), h("small.short", { "aria-label": label }, short), count(STAYED, stayed, "stayed"), count(LEFT, left, "left"));
  const hasNews = view.round > 1;
  const most = view.chart && Math.max(...view.chart);
  const isOwn = obj === (view.choice ?? (view.last?.[2] ? view.last[0] : null));
  return h(`button.card.${isOwn ? "own" : ""}`,
    { id: `object${obj}`, disabled: view.step !== "choose" || view.paused, style: { "--hue": (obj * 137 + 12) % 360 },
      onclick: (event) => move("choose", obj, event) },
    h("span.name", h("i", { "aria-hidden": "true" }, sign), h("b", name)),
    hasNews && h(`span.line.${great + bad ? "" : "empty"}`, h("small", "You"), count(GREAT, great, "great meals"), count(BAD, bad, "bad meals")),
    hasNews && view.neighbours > 0 && [
      others("news", "Neighbours", "👥", view.just_seen[obj]), others("past", "Their total", "total", view.seen[obj])],
    hasNews && view.chart && h("span.chart", { style: { "--share": view.chart[obj] / most } },
      `${view.chart[obj] === most ? "👑 " : ""}${counted(view.chart[obj], "visit")}`));
}

function prompt(rules, view, meals, move) {
  if (view.paused) return [h("h2", "⏸️ Paused"), h("p", "Look up at your teacher.")];
  if (view.step === "choose") return [h("h2", view.round === 1 ? "Pick a restaurant" : "Where next?"), news(rules, view)];
  const [name] = rules.restaurants[view.choice];
  if (view.step === "wait") {
    return [h("h2", view.stayed ? `${STAYED} You stayed at ${name}` : `${LEFT} You left ${name}`),
      h("p.waiting", "Others are still eating")];
  }
  const streak = meals.length - 1 - meals.map(Boolean).lastIndexOf(false);
  const remark = streak >= 3 ? `🔥 ${streak} in a row!` : (view.success ? PRAISE : MOANS)[(view.round + view.choice) % 5];
  const button = (stays, words) => h("button", { id: stays ? "stay" : "leave", onclick: (event) => move("stay", stays, event) }, words);
  return [
    h(`div.result.${view.success ? "great" : "bad"}`, h("i", view.success ? GREAT : BAD),
      h("div", h("h2", `${view.success ? "A great meal" : "A bad meal"}. ${remark}`),
        h("p", `Stay at ${name}?${view.neighbours ? " Neighbours will see." : ""}`))),
    h("div.row", button(true, `${STAYED} Stay`), button(false, `${LEFT} Leave`)),
  ];
}

function news(rules, view) {
  if (!view.last) return seatRules(view).map(([icon, words]) => h("p", `${icon} ${words}`));
  const [choice, success] = view.last;
  const [left, stayed] = [0, 1].map((act) => sum(view.just_seen.map((counts) => counts[act])));
  const who = view.meals.at(-1) === null ? "A bot played for you, and had" : "You had";
  return [
    h("p", `${who} a ${success ? "great" : "bad"} meal at ${rules.restaurants[choice][0]}.`),
    view.neighbours > 0 && h("p", `👥 Your neighbours: ${stayed} stayed\u00a0${STAYED}, ${left} left\u00a0${LEFT}`),
    view.wording && h("p", `💬 ${view.wording}`),
  ];
}

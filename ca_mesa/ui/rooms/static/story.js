// The last screen: the player's meals, beside those of a Bayesian in the same seat.
import { counted, download, h } from "./common.js";
import { GREAT } from "./table.js";

export function story(rules, { meals, yours, bayesian, place, among, world, is_high }, playAgain) {
  const played = (rows) => rows.filter((_, round) => meals[round] !== null);
  const [mine, its] = [yours, bayesian].map((rows) => played(rows).filter(([, great]) => great).length);
  const n = played(yours).length;
  const onGood = (rows) => played(rows).filter(([obj]) => is_high[obj]).length;
  const verdict = !n ? "A bot played all your rounds" : mine > its ? "🏆 You beat the Bayesian!"
    : mine === its ? "🤝 You matched the Bayesian" : "🤖 The Bayesian wins";
  const total = (who, score, rows) => h("div", h("small", who), h("b", `${GREAT} ${score}`),
    h("small", is_high ? `${onGood(rows)} of ${n} at a good one` : `of ${counted(n, "meal")}`));
  const meal = ([obj, great]) => h(`i.${great ? "great" : "bad"}.${is_high?.[obj] ? "good" : ""}`,
    { role: "img", "aria-label": `${rules.restaurants[obj][0]}, ${great ? "great" : "bad"}` }, rules.restaurants[obj][1]);
  const pairs = yours.map((row, round) => h(`div.${meals[round] === null ? "missed" : ""}`, meal(row), meal(bayesian[round])));
  const perLine = Math.min(10, Math.ceil(pairs.length / Math.ceil(pairs.length / 10)));
  const lines = [];
  for (let at = 0; at < pairs.length; at += perLine) {
    lines.push(h("div.meals", { style: { "--columns": Math.max(perLine, 6) } },
      h("div", h("small", "You"), h("small", "Bayes")), pairs.slice(at, at + perLine)));
  }
  return h("section.story",
    h("h1", verdict),
    among > 1 && h("p", `${["🥇 ", "🥈 ", "🥉 "][place - 1] ?? ""}Place ${place} of ${among}${world ? ` in the world “${world}”` : ""}`),
    h("div.totals", total("You", mine, yours), total("A Bayesian in your seat", its, bayesian)),
    lines,
    h("small", `Ticks are great meals${is_high ? ", and gold frames good places" : ""}.${n < meals.length ? " A bot played the faded rounds." : ""} ` +
      "The Bayesian had your luck, saw the same neighbours, and did the sums."),
    is_high ? h("p.truth", "⭐ Good: ", rules.restaurants.filter((_, obj) => is_high[obj]).map(([name, sign]) => `${sign}\u00a0${name}`).join(", "))
      : h("p.truth", "Which were the good ones? Look up at the projector."),
    playAgain && h("div.row", h("a", { href: "./" }, "The app"),
      h("button", { onclick: () => save(yours, bayesian) }, "CSV"), h("button.primary", { onclick: playAgain }, "New game")));
}

function save(yours, bayesian) {
  const rows = yours.map((own, round) => [round + 1, own, bayesian[round]].join());
  const heading = "round,your_object,your_success,bayesian_object,bayesian_success";
  download("ca-mesa.csv", new Blob([[heading, ...rows, ""].join("\n")], { type: "text/csv" }));
}

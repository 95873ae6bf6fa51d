// The debrief: each world replayed, the qualities revealed, and the class beside Bayesians.
import { counted, fill, h, percent, sum } from "./common.js";
import { worldInWords } from "./home.js";
import { seatMap } from "./seats.js";

const REPLAY_MS = 10000;
const BINS = 25;
const MEASURES = {
  inequality: { title: "Inequality among the good ones", text: (value) => value.toFixed(2),
    meaning: "Gini of their visits in the second half. 0 is equal shares.", more: "more unequal", less: "more equal",
    none: "No good restaurant had a visit." },
  cost: { title: "Meals at the poorer restaurants", text: percent, meaning: "The cost of searching, over the whole game.", more: "costlier", less: "cheaper" },
  agreement: { title: "Agreement among neighbours", text: (value) => value.toFixed(2), more: "more cliquish", less: "less cliquish",
    none: "It has no neighbours.",
    meaning: "How much more often they ate together than any two did." },
};

/** Draws into `stage`, and returns a function to call with whether the qualities are revealed. */
export function debrief(stage, rules, fetchPart, reveal) {
  let data, isRevealed, timer, round = 0, tab = 0, redraw;
  const trust = h("p.trust");
  const colours = (obj) => (!isRevealed ? "" : data.is_high[obj] ? "high" : "low");

  function load() {
    fill(stage, h("h1.waiting", "Game over. Adding up the bill"));
    fetchPart("debrief").then((answer) => answer.json()).then((answer) => {
      data = answer;
      draw();
      play();
      fetchPart("trust").then((found) => found.json()).then((found) => fill(trust, found.trust),
        (error) => fill(trust, `Your trust could not be fitted. ${error.message}`));
    }, (error) => fill(stage, h("h1", error.message), h("button", { onclick: load }, "Try again")));
  }

  function draw() {
    const tabs = [
      ["Where you ate", () => replay(bars)],
      data.worlds[0].choices && ["Seat by seat", () => replay(seats)],
      ["You and the Bayesians", comparison, !isRevealed],
      ["Top diners", podium],
    ].filter(Boolean);
    const links = tabs.map(([title, , disabled], number) => h("button",
      { id: `tab${number}`, "aria-pressed": String(number === tab), disabled, onclick: () => draw((tab = number)) }, title));
    fill(stage, h("div.tabs", h("h2", data.title), links), tabs[tab][1]());
  }

  function play() {
    const last = data.worlds[0].visits.length - 1;
    clearInterval(timer);
    redraw((round = 0));
    timer = setInterval(() => (round < last ? redraw(round++) : clearInterval(timer)), Math.min(600, REPLAY_MS / (last + 1)));
  }

  const heading = (world) => h("div.heading", h("h2", world.name), h("small", worldInWords(world)),
    h("small", `${counted(world.people, "diner")} in ${world.seats} seats; bots chose ${percent(1 - world.by_people)} of the meals`));

  function bars(world) {
    const tallest = Math.max(...data.worlds.map(({ visits }) => visits.reduce((most, counts) => Math.max(most, ...counts), 0)));
    const columns = rules.restaurants.map(([name, sign], obj) => {
      const value = h("b"), bar = h("div.bar", value);
      const past = world.visits.map((counts) => h("i", { style: { height: percent(counts[obj] / tallest) } }));
      const show = (shown) => {
        bar.style.height = percent(world.visits[shown][obj] / tallest);
        value.textContent = percent(world.visits[shown][obj] / world.seats);
        past.forEach((column, number) => (column.style.opacity = number <= shown ? 1 : 0));
      };
      return [h(`div.${colours(obj)}`, h("div.track", bar), h("i.sign", sign), h("small", name),
        h("div.history", { title: "Its share, round by round" }, past)), show];
    });
    return [[h("div.bars", columns.map(([column]) => column)), isRevealed && h("p.contrast", moral(world))],
      (shown) => columns.forEach(([, show]) => show(shown))];
  }

  function seats(world) {
    const [picture, show] = seatMap(world, rules.restaurants, colours);
    return [[picture, h("small", world.k ? "Thick lines join neighbours who ate together." : "Nobody here has neighbours.")], show];
  }

  /** `picture` makes a world's elements, and a function that shows a round in them. */
  function replay(picture) {
    const n = data.worlds[0].visits.length;
    const slider = h("input", { id: "round", type: "range", min: 0, max: n - 1, "aria-label": "Round",
      oninput: () => redraw(clearInterval(timer), (round = slider.valueAsNumber)) });
    const label = h("b"), pictures = data.worlds.map(picture);
    const worlds = data.worlds.map((world, number) => h("article", heading(world), pictures[number][0]));
    redraw = () => {
      pictures.forEach(([, show]) => show(round));
      slider.value = round;
      label.textContent = `Round ${round + 1} of ${n}`;
    };
    redraw();
    const key = h("p", h("b.high", "⭐ Good"), `: ${percent(rules.p_high)} great meals. `, h("b.low", "Poorer"), `: ${percent(rules.p_low)}.`);
    return [h(`div.worlds.${rules.restaurants.length * worlds.length > 20 ? "crowded" : ""}`, worlds),
      h("div.row.replay", h("button", { id: "replay", onclick: play }, "▶ Replay"), slider, label,
        isRevealed ? key : h("button.primary", { id: "reveal", onclick: reveal }, "Reveal the good ones"))];
  }

  function moral({ visits }) {
    const late = visits.slice(Math.floor(visits.length / 2));
    const totals = data.is_high.map((_, obj) => sum(late.map((counts) => counts[obj])));
    const good = totals.filter((_, obj) => data.is_high[obj]).sort((a, b) => b - a).map((n) => percent(n / sum(totals)));
    if (good.length === 1) return `The good one had ${good[0]} of the second half's diners.`;
    return `Equally good, they had ${good.slice(0, -1).join(", ")} and ${good.at(-1)} of the second half's diners.`;
  }

  function comparison() {
    const ranges = { inequality: [0, 1 - 1 / rules.n_high], cost: [0, 1], agreement: [-0.2, 1] };
    const networks = new Set(data.worlds.filter((world) => world.k).map((world) => world.network));
    const names = [networks.size > 1 && "agreement", rules.n_high > 1 && "inequality", "cost"].filter(Boolean);
    const legend = `Grey: ${data.worlds[0].measures.cost.simulated.length} simulated classes of Bayesians in the same world.` +
      (data.worlds.some((world) => world.chart) ? " They do not look at the chart." : "");
    return [h("p.legend", legend), h("div.measures", names.map((name) => h("article", h("h2", MEASURES[name].title), h("small", MEASURES[name].meaning),
      data.worlds.map((world) => spread(world.name, world.measures[name], MEASURES[name], ranges[name])),
      contrast(data.worlds.map((world) => ({ name: world.name, ...world.measures[name] })), MEASURES[name])))),
    trust];
  }

  function podium() {
    const medal = (world, score) => ["🥇", "🥈", "🥉"][world.best.findIndex((entry) => entry[1] === score)];
    return h("div.worlds", data.worlds.map((world) => h("article.podium", heading(world),
      world.best.length ? world.best.map(([nickname, score]) => h("p", medal(world, score), h("bdi", nickname), h("b", `🤩 ${score}`)))
        : h("p", "No diner had a great meal here."))));
  }

  load();
  return (revealed) => {
    if (revealed === isRevealed) return;
    isRevealed = revealed;
    if (data) draw();
  };
}

function spread(name, { own, simulated }, measure, [least, most]) {
  const along = (value) => Math.max(0, (value - least) / (most - least));
  const values = simulated.filter((value) => value !== null);
  const counts = Array(BINS).fill(0);
  values.forEach((value) => counts[Math.min(BINS - 1, Math.floor(along(value) * BINS))]++);
  const [n, words] = [[(value) => value < own, `${measure.more} than`], [(value) => value > own, `${measure.less} than`], [(value) => value === own, "level with"]]
    .map(([holds, relation]) => [values.filter(holds).length, relation]).sort((a, b) => b[0] - a[0])[0];
  const verdict = own === null ? measure.none : `${words} ${n} of ${values.length}`;
  return h("div.spread", h("p", h("b", `${name}: `), verdict),
    h("div.histogram", counts.map((count) => h("i", { style: { height: percent(count / Math.max(1, ...counts)) } })),
      own !== null && h(`b.mark.${along(own) > 0.7 ? "late" : ""}`, { style: { left: `${100 * along(own)}%` } }, h("span", `You: ${measure.text(own)}`))),
    h("div.axis", [least, (least + most) / 2, most].map((value) => h("small", measure.text(value)))));
}

/** One class is an anecdote, so say how often Bayesians differ in the same direction. */
function contrast(worlds, measure) {
  if (worlds.length !== 2 || worlds.some((world) => world.own === null)) return null;
  const [lower, higher] = [...worlds].sort((a, b) => a.own - b.own);
  if (lower.own === higher.own) return h("p.contrast", "The two worlds came out level.");
  const alike = higher.simulated.map((value, run) => [value, lower.simulated[run]]).filter((pair) => !pair.includes(null));
  const often = alike.length ? ` Likewise in ${alike.filter(([a, b]) => a > b).length} of ${alike.length} Bayesian classes.` : "";
  return h("p.contrast", h("b", `“${higher.name}” was ${measure.more}.`), often);
}

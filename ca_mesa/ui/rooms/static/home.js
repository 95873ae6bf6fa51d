// Opening a room: the ready games, the teacher's own settings, and past rooms.
import { counted, fill, h, main, notice, request } from "./common.js";
import { myRooms, remember } from "./keys.js";

const USED_IF = {
  epsilon: (game) => game.rationality !== "optimal",
  rewiring: (world) => ["small_world", "communities"].includes(world.network),
  n_communities: (world) => world.network === "communities",
};
const BLANK_MEANS = { seconds: "no limit", rewiring: "0.1", n_communities: "5" };
const isUsed = (name, values) => USED_IF[name]?.(values) ?? true;
const defaults = (fields) => Object.fromEntries(fields.map((field) => [field.name, field.default]));
let isOpening = false;
addEventListener("pageshow", (event) => event.persisted && location.reload()); // after Back

async function open(game) {
  if (isOpening) return;
  isOpening = true;
  try {
    const { code, key } = await (await request("open", { body: game })).json();
    remember(code, { key, title: game.title });
    location.href = new URL(`rooms/${code}`, document.baseURI);
  } catch (error) {
    isOpening = false;
    throw error;
  }
}

export function worldInWords({ k, network, chart, wording }) {
  const circles = { ring: " on a ring", small_world: " in a small world", communities: " in communities", scale_free: ", with hubs" };
  const sees = [k && counted(Number(k), "neighbour") + (circles[network] ?? ""), chart && "the chart"];
  return `sees ${sees.filter(Boolean).join(" and ") || "nobody"}${wording ? `, and is told “${wording}”` : ""}`;
}

export async function home() {
  const form = await (await request("games")).json();
  const own = h("section");
  const adjust = (game) => {
    settings(own, form, structuredClone(game));
    own.scrollIntoView({ behavior: "smooth" });
  };
  const cards = form.ready.map(({ game, question, how_often }) => h("article",
    h("h3", game.title), h("p", question),
    h("ul", game.worlds.map((world) => h("li", h("b", world.name), ` ${worldInWords(world)}`))),
    h("small", `${game.n_objects} restaurants, ${game.max_rounds} rounds. ${how_often}`),
    h("div.row",
      h("button.primary", { onclick: () => open(game).catch((error) => notice(error.message, 6)) }, "Open a room"),
      h("button", { onclick: () => adjust(game) }, "Adjust"))));
  const blank = { ...defaults(form.game), worlds: [defaults(form.world)] };
  const past = Object.entries(myRooms()).sort(([, a], [, b]) => b.opened - a.opened);
  main.className = "home";
  fill(own, h("button", { onclick: () => adjust(blank) }, "Use your own settings"));
  fill(main,
    h("h1", "Let your class herd"),
    h("p", "Students pick restaurants on their phones. They are split at random into worlds with the same " +
      "restaurants, and bots fill the empty seats. Open the room before you project this page."),
    h("div.games", cards), own,
    past.length > 0 && h("section", h("h2", "Your rooms"), h("ul", past.map(([code, { title, opened }]) =>
      h("li", h("a", { href: `rooms/${code}` }, `${code}: ${title}`), ` ${new Date(opened).toLocaleString()}`)))));
}

function settings(section, form, game, error) {
  const redraw = (problem) => settings(section, form, game, problem);
  const filled = (values) => Object.fromEntries(Object.entries(values).filter(([name]) => isUsed(name, values))
    .map(([name, value]) => [name, value === "" && name in BLANK_MEANS ? null : value]));
  const blamed = error && `${error.field}${error.index?.[0] ?? ""}`;
  const inLabels = (reason) => form.game.filter(({ name }) => name.includes("_"))
    .reduce((words, { name, label }) => words.replaceAll(name, `“${label}”`), reason);
  const fields = (declared, values, suffix = "") => declared.filter(({ name }) => isUsed(name, values)).map((field) => {
    const id = field.name + suffix;
    const control = input(field, values, id, () => redraw());
    control.setAttribute("aria-invalid", id === blamed);
    return h(`label.${field.name}`, h("span", field.label), control, id === blamed && h("span.problem", { role: "alert" }, inLabels(error.reason)));
  });
  const worlds = game.worlds.map((world, number) => h("fieldset", h("legend", `World ${number + 1}`), fields(form.world, world, number),
    game.worlds.length > 1 && h("button", { type: "button", onclick: () => redraw(void game.worlds.splice(number, 1)) }, "Remove this world")));
  const onsubmit = (event) => {
    event.preventDefault();
    open({ ...filled(game), worlds: game.worlds.map(filled) }).catch(redraw);
  };
  const add = () => redraw(void game.worlds.push({ ...game.worlds.at(-1), name: "" }));
  fill(section, h("h2", "Your own settings"), h("form", { onsubmit },
    h("fieldset", h("legend", "All worlds"), fields(form.game, game)), worlds,
    h("div.row", h("button.primary", "Open this room"),
      h("button", { type: "button", id: "add", disabled: game.worlds.length >= form.most_worlds, onclick: add }, "Add a world"))));
  const culprit = error && document.getElementById(blamed);
  if (culprit) culprit.focus();
  else if (error) notice(error.message, 8);
}

function input({ name, options, default: usual }, values, id, redraw) {
  if (options) {
    const onchange = ({ target }) => redraw((values[name] = target.value));
    return h("select", { id, onchange }, options.map((value) => h("option", { value, selected: value === values[name] }, value.replace("_", " "))));
  }
  if (typeof usual === "boolean") {
    return h("input", { id, type: "checkbox", checked: values[name], onchange: ({ target }) => (values[name] = target.checked) });
  }
  return h("input", { id, value: values[name] ?? "", placeholder: BLANK_MEANS[name], oninput: ({ target }) => (values[name] = target.value.trim()) });
}

// The player's page: finding a room, taking a seat, and showing what the server says.
import { Line, ask, bullets, dialog, fill, h, main, notice, request, rulesInWords, setClock, store, stored } from "./common.js";
import { seatRules, table } from "./table.js";
import { story } from "./story.js";

const [page, codeInAddress] = location.pathname.slice(new URL(document.baseURI).pathname.length).split("/");
const isSolo = page === "be-a-chooser";
const soloName = `solo ${location.search}`;
const SETTLING_MS = 450; // new buttons ignore the second half of a double tap
const pick = (words) => words[Math.floor(Math.random() * words.length)];
let line, rules, view, shown, changedAt = 0, suggestion, usesKeys;
addEventListener("keydown", ({ target }) => (usesKeys = target.tagName !== "INPUT"));
addEventListener("pointerdown", () => (usesKeys = false));

function token(code) {
  const digits = () => Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(16).padStart(8, "0"));
  return stored(`seat ${code}`) ?? store(`seat ${code}`, digits().join(""));
}

function enter(code) {
  line?.close();
  shown = view = null;
  line = new Line("player", { code, token: token(isSolo ? "solo" : code) }, (message) => {
    if (message.refused) return isSolo ? openSolo() : askForCode(message.refused);
    if (message.error) notice(message.error, 4);
    rules = message.rules ?? rules;
    show(message.view);
  });
}

function show(next) {
  const text = JSON.stringify({ ...next, seconds: 0 });
  const isNewStep = next.step !== view?.step || next.round !== view?.round;
  view = next;
  if (text !== shown) {
    shown = text;
    if (isNewStep) changedAt = performance.now();
    main.className = `${view.step} ${isNewStep ? "fresh" : ""}`;
    fill(main, (SCREENS[view.step] ?? playing)());
    if (isNewStep && usesKeys) (main.querySelector("#stay, .own:enabled") ?? main.querySelector(".card"))?.focus();
    if (isNewStep && view.step === "choose" && !isSolo && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(40);
    if (isNewStep && view.round === 1 && view.step === "choose" && isSolo) help();
  }
  if (!line.pending.length) main.querySelector(".sending")?.classList.remove("sending");
  setClock(view);
}

function move(wish, value, event) {
  if (line.pending.length || performance.now() - changedAt < SETTLING_MS) return;
  event.currentTarget.classList.add("sending");
  line.send({ do: wish, round: view.round, value });
}

const playing = () => table(rules, view, move, help);
const sheet = (picture, title, ...rest) => h("section.sheet", h("div.picture", picture), h("h1", title), rest);
const signs = () => rules.restaurants.slice(0, 6).map(([, sign], n) => h("span", { style: { "--n": n } }, sign));

function help() {
  if (document.querySelector("dialog")) return;
  const again = () => ask("Give up this game and start another?", "New game", newSolo);
  dialog(
    h("h2", "Where shall we eat?"),
    bullets([...rulesInWords(rules), ...seatRules(view)]),
    view.neighbours > 0 && view.round > 1 && h("small", "A card shows your meals there, your neighbours' last round, and their total."),
    h("div.row", isSolo && view.round > 1 && h("button", { onclick: again }, "New game"),
      h("button.primary", { autofocus: true }, "Let's eat")),
  );
}

const SCREENS = {
  join() {
    if (view.closed) return sheet("🔒", view.closed, h("a", { href: "join" }, "Join another room"));
    suggestion ??= `${pick(["Hungry", "Peckish", "Picky", "Jolly", "Bold", "Fancy", "Spicy", "Crispy"])} ` +
      `${pick(["Chef", "Critic", "Noodle", "Pickle", "Waffle", "Mango", "Bagel", "Olive"])} ` +
      `${10 + Math.floor(Math.random() * 90)}`;
    const name = h("input", { id: "nickname", maxlength: 20, placeholder: suggestion, autocomplete: "off" });
    const onsubmit = (event) => {
      event.preventDefault();
      if (!line.pending.length) line.send({ do: "join", value: name.value.trim() || suggestion });
      suggestion = name.placeholder = suggestion.replace(/\d+$/, (n) => (Number(n) % 99) + 1);
    };
    return sheet(signs(), "Where shall we eat?", h("form", { onsubmit },
      h("label", { for: "nickname" }, "Your nickname, for all to see"), name,
      h("button.primary", "Join")));
  },
  lobby: () => sheet(signs(), ["You're in,", h("br"), view.nickname], bullets(rulesInWords(rules)),
    h("p.waiting", { role: "status" }, "Waiting for the teacher to start")),
  removed: () => sheet("👋", "The teacher has given your seat to a bot."),
  ended: () => view.story ? story(rules, view.story, isSolo && newSolo)
    : sheet("🧾", "Game over", h("p.waiting", "Adding up the bill")),
};

function askForCode(problem) {
  const code = h("input.code", { id: "code", required: true, autocomplete: "off", autocapitalize: "characters", spellcheck: "false" });
  const onsubmit = (event) => {
    event.preventDefault();
    location.href = new URL(`join/${code.value.replace(/[^a-z0-9]/gi, "").toUpperCase()}`, document.baseURI);
  };
  fill(main, sheet("🍜", "Where shall we eat?", h("form", { onsubmit },
    h("label", { for: "code" }, "The room's code, from the projector"), code,
    problem && h("p.problem", { role: "alert" }, problem), h("button.primary", "Go in"))));
}

async function openSolo() {
  try {
    const answer = await request(`solo${location.search}`, { body: { token: token("solo") } });
    enter(store(`solo ${location.search}`, (await answer.json()).code));
  } catch (error) {
    fill(main, sheet("🤷", "This game cannot be played", h("p.problem", error.message),
      h("a", { href: "be-a-chooser" }, "Play the usual game")));
  }
}

function newSolo() {
  const address = new URL(location);
  address.searchParams.delete("run_seed");
  history.replaceState(null, "", address);
  openSolo();
}

if (isSolo || codeInAddress) fill(main, sheet("🍜", "Where shall we eat?", h("p.waiting", "Laying the tables")));
try {
  if (isSolo) stored(soloName) ? enter(stored(soloName)) : openSolo();
  else if (codeInAddress) enter(codeInAddress.toUpperCase());
  else askForCode();
} catch (error) {
  if (!(error instanceof DOMException)) throw error;
  fill(main, sheet("🍪", "Your seat cannot be kept", h("p", "Allow this site to store data, then reload.")));
}

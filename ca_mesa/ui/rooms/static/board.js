// The projector, with the teacher's controls under it.
import { Line, ask, bullets, counted, dialog, download, fill, h, main, notice, request, rulesInWords, setClock } from "./common.js";
import { debrief } from "./debrief.js";
import { forget, myRooms, remember } from "./keys.js";

const LIMITS = [10, 15, 20, 30, 45, 60, 120];
const [stage, controls] = [h("div.stage"), h("div.controls")];
let line, code, key, rules, addresses, address, view, ending, movedOnAt = 0;
const drawn = new Map();

export function board(roomCode) {
  code = roomCode;
  key = location.hash.slice(1) || myRooms()[code]?.key;
  history.replaceState(null, "", location.pathname); // the address bar is on the projector too
  addEventListener("hashchange", () => location.reload());
  main.className = "board";
  fill(main, fill(stage, h("h1.waiting", "Laying the tables")), controls);
  line = new Line("teacher", { code, key }, (message) => {
    if (message.refused) {
      return fill(main, h("div.stage", h("div", h("h1", message.refused),
        h("p", "On the server, ", h("code", "ca-mesa rooms list"), " gives each room's link with its key."))));
    }
    if (message.rules) {
      ({ rules, addresses } = message);
      address = addresses.find(([url]) => url === address?.[0]) ?? addresses.find(([url]) => url.startsWith(`${location.origin}/`)) ?? addresses[0];
      remember(code, { key, title: message.title });
    }
    if (message.error) notice(message.error, 5);
    view = message.view;
    draw();
  });
}

const command = (name, value) => line.send({ do: name, value });

/** A part is drawn again only if what it shows has changed, so an open menu stays open. */
function update(part, facts, make) {
  const text = JSON.stringify(facts);
  if (drawn.get(part) !== text) fill(part, make());
  drawn.set(part, text);
  return part;
}

const [door, crowd] = [h("aside"), h("section")];
function draw() {
  const { phase, round, paused, locked, limit, players } = view;
  stage.className = `stage ${phase}`;
  if (phase === "ended") {
    ending ??= debrief(stage, rules, (part) => request(`${code}/${part}`, { key }), () => command("reveal"));
    ending(view.revealed);
  } else {
    update(door, [address, locked], wayIn);
    update(crowd, [phase, round, paused, players], phase === "lobby" ? lobby : playing);
    update(stage, "open", () => [door, crowd]);
  }
  update(controls, [phase, round > 1, paused, locked, limit], buttons);
  setClock(view);
}

function wayIn() {
  const own = h("a", { href: `join/${code}`, target: "_blank" }, "Play a seat yourself, in another tab");
  if (view.locked) return [h("div.sign", "🔒"), h("p", "Closed to newcomers")];
  if (!address) {
    return [h("div.warning", h("h2", "Phones cannot reach this room yet"),
      h("p", "The app listens on this computer alone, or the computer is on no network. Stop the app with Ctrl-C, and start it again with"),
      h("code", "python start.py app --host 0.0.0.0"), h("p", "or"), h("code", "ca-mesa app --host 0.0.0.0"),
      h("p", "This room will still be here.")), h("b.code", code), own];
  }
  const short = (url) => url.replace(/^http:\/\//, "");
  const onchange = ({ target }) => draw((address = addresses[target.selectedIndex]));
  return [
    h("img", { src: address[1], alt: `QR code for ${address[0]}/${code}` }),
    h("b.address", short(address[0])), h("b.code", code),
    addresses.length > 1 && h("select", { id: "address", onchange, "aria-label": "This computer's addresses" },
      addresses.map(([url]) => h("option", { selected: url === address[0] }, short(url)))),
    own,
  ];
}

function names(players) {
  const remove = (number, nickname) => ask(`Remove ${nickname}? A bot takes the seat.`, "Remove", () => command("remove", number));
  return h(`div.names.${players.length > 45 ? "many" : ""}`, players.map(([number, nickname, standing]) =>
    h(`button.${standing}`, { id: `player${number}`, title: "Remove", onclick: () => remove(number, nickname) },
      { done: "✓ ", away: "🤖 " }[standing], h("bdi", nickname))));
}

function lobby() {
  const n = view.players.length;
  return [h("h1", "Where shall we eat?"), bullets(rulesInWords(rules)),
    h("h2", { role: "status" }, n ? `${counted(n, "diner")} here` : "Nobody is here yet"), names(view.players)];
}

function playing() {
  const having = (standing) => view.players.filter((player) => player[2] === standing);
  const [awaited, done, away] = ["awaited", "done", "away"].map(having);
  const status = view.paused ? "Paused" : !view.players.length ? "Only bots are playing"
    : `${done.length} of ${done.length + awaited.length} have eaten${away.length ? `, and ${away.length} away` : ""}`;
  return [
    h("div.round", h("h1", `Round ${view.round} of ${rules.rounds}`), h("span.clock")),
    h("div.signs", rules.restaurants.map(([name, sign]) => h("i", { title: name }, sign))),
    h("progress", { value: done.length, max: done.length + awaited.length || 1 }),
    h("h2", { role: "status" }, status), names([...awaited, ...away, ...done]),
  ];
}

function buttons() {
  const button = (id, words, onclick, kind = "") => h(`button.${kind}`, { id, onclick }, words);
  const limits = [...new Set([...LIMITS, view.limit ?? LIMITS[0]])].sort((a, b) => a - b);
  const limit = h("select", { id: "limit", "aria-label": "Time limit", onchange: ({ target }) => command("limit", Number(target.value) || null) },
    h("option", { value: 0 }, "No time limit"), limits.map((value) => h("option", { value, selected: value === view.limit }, `${value} s a round`)));
  const lock = button("lock", view.locked ? "Let people in" : "Close the door", () => command("lock", !view.locked));
  const byPhase = {
    lobby: [button("start", "Start", () => command("start"), "primary"), limit, lock],
    playing: [button("pause", view.paused ? "Resume" : "Pause", () => command("pause", !view.paused), view.paused ? "primary" : ""),
      button("next", "Next round", moveOn), limit, lock, button("end", "End…", end)],
  };
  return [byPhase[view.phase], h("span.gap"), view.round > 1 && button("data", "Download data", saveData),
    button("link", "Teacher's link", showLink), button("delete", "Delete…", remove)];
}

function moveOn() {
  if (performance.now() - movedOnAt < 600) return; // a double click
  movedOnAt = performance.now();
  command("move_on", view.round);
}

function end() {
  dialog(h("p", "End the game now, or let bots play the rounds that are left?"), h("div.row", h("button", "Cancel"),
    h("button", { onclick: () => command("finish") }, "Bots finish"), h("button.primary", { onclick: () => command("end") }, "End now")));
}

function showLink() {
  dialog(h("p", "This browser holds the room's key. To open the room in another, copy or bookmark ",
    h("a", { href: `rooms/${code}#${key}`, onclick: (event) => event.preventDefault() }, "this link"),
    ". Whoever has it controls the room, so keep it off the projector."), h("div.row", h("button", "Close")));
}

const complain = (error) => notice(error.message, 6);

function saveData() {
  request(`${code}/data`, { key }).then(async (answer) => download(`room-${code}.csv`, await answer.blob()), complain);
}

function remove() {
  ask(`Erase room ${code} and its data for good?`, "Delete", () => request(code, { key, method: "DELETE" }).then(() => {
    line.close();
    forget(code);
    location.href = new URL("rooms", document.baseURI);
  }, complain));
}

// What the player's and the teacher's pages share: elements, storage, and the line to the server.

export const main = document.querySelector("main");
export const percent = (share) => `${Math.round(share * 100)}%`;
export const counted = (n, word) => `${n} ${word}${n === 1 ? "" : "s"}`;
export const sum = (numbers) => numbers.reduce((total, n) => total + n, 0);

/** An element, as in h("p.note", {title}, "words"). Strings become text, and never markup. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const given = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(given)) {
    if (key === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else if (key.startsWith("on")) element[key] = value;
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replace an element's children. The keyboard's focus stays on the control with the same id. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  element.replaceChildren(...children.flat(9).filter((child) => child !== false && child != null));
  if (focused) document.getElementById(focused)?.focus();
  return element;
}

export function dialog(...children) {
  const box = h("dialog", { onclose: () => box.remove() }, h("form", { method: "dialog" }, children));
  document.body.append(box);
  box.showModal();
  return box;
}

export function ask(question, verb, action) {
  const yes = h("button.primary", { onclick: action }, verb);
  dialog(h("p", question), h("div.row", h("button", "Cancel"), yes));
}

let fading;
export function notice(words, seconds) {
  const line = document.getElementById("notice");
  clearTimeout(fading);
  line.textContent = words ?? "";
  line.hidden = !words;
  if (seconds) fading = setTimeout(notice, seconds * 1000);
}

export function download(name, blob) {
  h("a", { href: URL.createObjectURL(blob), download: name }).click();
}

export const stored = (name) => JSON.parse(localStorage.getItem(`ca-mesa ${name}`));
export function store(name, value) {
  localStorage.setItem(`ca-mesa ${name}`, JSON.stringify(value));
  return value;
}

/** Ask the server once. A refusal is thrown, with the server's words. */
export async function request(path, { key, body, method = body ? "POST" : "GET" } = {}) {
  const options = { method, body: JSON.stringify(body), headers: key ? { "x-room-key": key } : {} };
  const response = await fetch(`rooms/api/${path}`, options).catch(() => null);
  const silent = { error: response ? `The server answered with error ${response.status}.` : "The server does not answer." };
  if (response?.ok) return response;
  const details = (await response?.json().catch(() => null)) ?? silent;
  throw Object.assign(new Error(details.error), details);
}

/** What the rules are, in the words that the phone and the projector both use. */
export function rulesInWords({ restaurants, n_high, p_high, p_low, rounds }) {
  return [
    ["🎯", `Have as many great meals as you can in ${counted(rounds, "round")}.`],
    ["⭐", `${n_high} of the ${restaurants.length} restaurants ${n_high === 1 ? "is" : "are"} good, ` +
      "and nobody knows which."],
    ["🎲", `A good one serves a great meal ${percent(p_high)} of the time, ` +
      `and the others ${percent(p_low)}.`],
    ["💙", "After a meal, stay if that place is your best bet, or else leave. Each round you pick afresh."],
  ];
}
export const bullets = (lines) =>
  h("ul.bullets", lines.map(([icon, words]) => h("li", h("i", { "aria-hidden": "true" }, icon), h("span", words))));

/** Counts down in every element of the class "clock", from what the server last said. */
let deadline = null;
export function setClock({ seconds, paused }) {
  deadline = seconds == null || paused ? null : performance.now() + seconds * 1000;
  tick();
}
function tick() {
  const left = deadline && Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  for (const clock of document.querySelectorAll(".clock")) {
    clock.textContent = deadline ? `${left} s` : "";
    clock.classList.toggle("urgent", left <= 5);
  }
}
setInterval(tick, 250);

const QUIET_MS = 8000; // before asking whether the server is still there
const PATIENCE_MS = 5000; // for an answer, before dialling again

/** A websocket that comes back by itself, and repeats each act until it is acknowledged. */
export class Line {
  constructor(path, greeting, onMessage) {
    Object.assign(this, { greeting, onMessage, pending: [], count: 0, failures: 0 });
    this.url = new URL(`rooms/api/${path}`, document.baseURI).href.replace(/^http/, "ws");
    document.addEventListener("visibilitychange", () => document.hidden || this.look());
    this.dial();
  }

  dial() {
    const socket = (this.socket = new WebSocket(this.url));
    // A room that is loading takes a while to give its first answer.
    this.wait(PATIENCE_MS * 3, () => this.redial());
    socket.onopen = () => [this.greeting, ...this.pending].forEach((m) => socket.send(JSON.stringify(m)));
    socket.onclose = () => this.redial();
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
  }

  receive(message) {
    if (message.retry) return this.redial(message.retry);
    if (this.failures) notice();
    this.failures = 0;
    this.pending = this.pending.filter((act) => !(act.id <= message.ack));
    this.isAsking = this.pending.length > 0;
    if (message.refused) this.close();
    else if (this.isAsking) this.wait(PATIENCE_MS, () => this.redial());
    else this.wait(QUIET_MS, () => this.look());
    this.onMessage(message);
  }

  send(act) {
    this.pending.push({ ...act, id: ++this.count });
    this.put(this.pending.at(-1));
  }

  look() {
    this.put({ do: "look" });
  }

  put(message) {
    if (this.socket?.readyState !== WebSocket.OPEN) return;
    this.socket.send(JSON.stringify(message));
    if (!this.isAsking) this.wait(PATIENCE_MS, () => this.redial());
    this.isAsking = true;
  }

  redial(reason = "No connection.") {
    this.close();
    notice(`${reason} Trying again…`);
    this.wait(Math.min(3000, 250 * 2 ** this.failures++) * (0.5 + Math.random()), () => this.dial());
  }

  close() {
    clearTimeout(this.timer);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
    this.socket = null;
  }

  wait(ms, action) {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, ms);
  }
}

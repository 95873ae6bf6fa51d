<template>
  <p class="ca-connection" role="status" :hidden="!words">{{ words }}</p>
</template>

<script>
// Delivers each request once and in order, whatever the network does. See window.py.
// Time is counted in ticks, so that a sleeping laptop or a hidden tab does not count as silence.
const MS_PER_TICK = 500, TICKS_TO_ASK = 2, TICKS_TO_WARN = 6, TICKS_TO_RELOAD = 8, BYTES_PER_TICK = 10_000;
const KEY = "ca-mesa";

module.exports = {
  data: () => ({ isLost: false, isWorking: false }),
  computed: {
    words() {
      if (this.isLost) return "No answer from the server. Trying again; your settings, round and taps are kept.";
      return this.isWorking ? "Working…" : "";
    },
  },
  watch: {
    isLost(value) {
      this.$emit("lost", value);
    },
  },
  methods: {
    // After a reload, the new server starts from the bookmark and takes the requests that were left.
    start(address, first) {
      const kept = JSON.parse(sessionStorage.getItem(KEY)), isSame = kept?.bookmark.address === address;
      Object.assign(this, { waiting: [], asked: 0, seen: 0, sent: 0, silence: 0, reachable: 0, count: Date.now() });
      const opening = isSame ? [["resume", kept.bookmark], ...kept.waiting] : [["open", address]];
      for (const [action, value] of [...first, ...opening]) this.waiting.push({ number: ++this.count, action, value });
      this.ask();
      setInterval(this.tick, MS_PER_TICK);
      addEventListener("pagehide", this.save);
    },
    request(action, value, replacesItsLike) {
      const last = this.waiting.at(-1);
      if (replacesItsLike && last?.replacesItsLike && last.number > this.sent) this.waiting.pop();
      this.waiting.push({ number: ++this.count, action, value, replacesItsLike });
      this.askIfFree();
    },
    askIfFree() {
      if (this.seen === this.asked) this.ask();
    },
    ask() {
      const requests = this.waiting.filter(({ number }) => number > this.sent);
      this.sent = this.count;
      this.silence -= Math.floor(JSON.stringify(requests).length / BYTES_PER_TICK);
      this.$emit("ask", { number: ++this.asked, seen: this.seen || -1, requests });
    },
    // Returns whether the answer takes in every request so far.
    receive({ number, done, bookmark }) {
      this.hear(false);
      Object.assign(this, { seen: number, bookmark, waiting: this.waiting.filter((request) => request.number > done) });
      if (number === this.asked && this.waiting.length) {
        this.sent = done; // they are new, or were lost on the way
        this.ask();
      }
      return !this.waiting.length;
    },
    hear(isWorking) {
      Object.assign(this, { isWorking, isLost: false, silence: 0, reachable: 0 });
    },
    tick() {
      if (document.hidden) return this.save();
      this.silence++;
      this.isLost = this.silence >= TICKS_TO_WARN;
      if (this.isLost) this.probe();
      if (this.silence > 0 && this.silence % TICKS_TO_ASK === 0) this.ask();
    },
    // A server that answers new requests but not this page has lost the page, or its socket is dead.
    async probe() {
      const options = { cache: "no-store", signal: AbortSignal.timeout(4 * MS_PER_TICK) };
      const isUp = await fetch(`${solara.rootPath}/readyz`, options).then(({ ok }) => ok, () => false);
      this.reachable = isUp && this.isLost ? this.reachable + 1 : 0;
      if (this.reachable === TICKS_TO_RELOAD) location.reload();
    },
    save() {
      const waiting = this.waiting.filter(({ value }) => !value?.content).map(({ action, value }) => [action, value]);
      if (this.bookmark) sessionStorage.setItem(KEY, JSON.stringify({ bookmark: this.bookmark, waiting }));
    },
  },
};
</script>

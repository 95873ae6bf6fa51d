<template>
  <div class="ca-app" :class="{ 'ca-lost': isLost }" :aria-busy="String(!isCurrent)" @click="follow">
    <ca-connection ref="connection" @hook:mounted="start" @ask="transmit" @lost="isLost = $event"></ca-connection>
    <header v-if="view" class="ca-bar">
      <h1>Everybody herds, sometimes</h1>
      <nav>
        <a v-for="link in view.links" :key="link.words" :href="root + link.href" :data-outside="link.is_outside"
           :aria-current="link.is_current ? 'page' : null">{{ link.words }}</a>
      </nav>
    </header>
    <main v-if="view && view.lessons" class="ca-lessons">
      <ol>
        <li v-for="lesson in view.lessons">
          <h2><a :href="root + lesson.href">{{ lesson.words }}</a></h2>
          <p>{{ lesson.text }}</p>
        </li>
      </ol>
    </main>
    <div v-else-if="view" class="ca-sheet">
      <ca-lesson v-if="view.lesson" :lesson="view.lesson" :root="root"></ca-lesson>
      <ca-screen v-if="view.is_running && frame" ref="screen" :frame="frame" :echarts="echarts"
                 :marked="view.lesson && view.lesson.chart" @press="press"></ca-screen>
      <ca-refusals v-else :view="view" @request="request" @show="$refs.form.show($event)"></ca-refusals>
      <aside>
        <ca-form ref="form" :view="view" :root="root" :is-current="isCurrent" @request="request"></ca-form>
        <ca-downloads ref="downloads" :view="view" :screen="getScreen" @request="request"></ca-downloads>
      </aside>
    </div>
  </div>
</template>

<script>
const MS_PER_FRAME = 1000 / 30;

module.exports = {
  data: () => ({ view: null, frame: null, isCurrent: false, isLost: false, root: solara.rootPath }),
  methods: {
    start() {
      Object.assign(this, { arrays: {}, latest: {}, connection: this.$refs.connection });
      requirejs([`${solara.cdn}/echarts@5.4.0/dist/echarts.common.min.js`], (echarts) => {
        this.echarts = Object.freeze({ init: echarts.init });
        const files = (this.here().match(/upload-\w+/g) || []).map((key) => JSON.parse(sessionStorage.getItem(key)));
        this.connection.start(this.here(), files.filter(Boolean).map((file) => ["upload_again", file]));
        addEventListener("popstate", () => this.request("open", this.here(), { isBack: true }));
      });
    },
    here() {
      return location.pathname.slice(this.root.length) + location.search;
    },
    getScreen() {
      return this.$refs.screen;
    },
    transmit(question) {
      try {
        this.ask(question);
      } catch {} // Solara has given its socket up, and the connection notices the silence
    },
    request(action, value, { isBack, replacesItsLike } = {}) {
      this.isCurrent = false;
      this.isNewEntry = !isBack;
      this.connection.request(action, value, replacesItsLike);
    },
    press(action, value) {
      this.request("press", [action, value], { replacesItsLike: action === "seek" });
    },
    follow(event) {
      const link = event.target.closest("a[href]:not([data-outside])");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      if (link.getAttribute("aria-current") === "page") return;
      this.hasFollowed = true;
      this.request("open", link.getAttribute("href").slice(this.root.length));
    },
    jupyter_working() {
      this.connection.hear(true);
    },
    jupyter_answer(answer, buffers) {
      const { busy, download } = answer, frame = this.decoded(answer.frame, buffers) || this.latest.frame;
      this.latest = { busy, frame, view: this.decoded(answer.view) || this.latest.view };
      if (this.connection.receive(answer)) this.setAddress(answer.bookmark.address);
      if (download) this.$refs.downloads.save(new Blob([download], { type: "text/csv" }), "csv");
      this.isScheduled ||= requestAnimationFrame(this.paint);
    },
    setAddress(address) {
      if (address !== this.here()) history[this.isNewEntry ? "pushState" : "replaceState"](null, "", this.root + address);
    },
    decoded(value, buffers) {
      if (Array.isArray(value)) return Object.freeze(value.map((item) => this.decoded(item, buffers)));
      if (value === null || typeof value !== "object") return value;
      if ("array" in value) {
        const bytes = buffers[value.buffer];
        if (bytes) this.arrays[value.array] = new Float32Array(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.byteLength));
        return this.arrays[value.array];
      }
      // Frozen, so that Vue does not watch every value.
      return Object.freeze(Object.fromEntries(Object.entries(value).map(([k, v]) => [k, this.decoded(v, buffers)])));
    },
    // The form and the charts change in one paint, so they never disagree.
    paint(now) {
      const { busy, frame, view } = this.latest, isCurrent = !this.connection.waiting.length;
      if (busy && now - this.paintedAt < MS_PER_FRAME - 5) return requestAnimationFrame(this.paint);
      const hasMoved = isCurrent && this.hasFollowed || this.view && view && view.title !== this.view.title;
      Object.assign(this, { isScheduled: false, paintedAt: now, frame, view, isCurrent });
      if (busy) this.connection.askIfFree(); // the server makes the next frame meanwhile
      if (view) document.title = `${view.title} · ca-mesa`;
      if (hasMoved) this.arrive();
    },
    // On a new page the keyboard starts at Play. Its component may take a moment to load.
    async arrive() {
      this.hasFollowed = false;
      let first;
      while (!first) {
        await new Promise(requestAnimationFrame);
        first = this.$el.querySelector(".ca-primary, .ca-lessons a, .ca-refusals h2");
      }
      first.focus({ preventScroll: true });
      (this.$el.querySelector(".ca-lesson") || this.$el).scrollIntoView();
    },
  },
};
</script>

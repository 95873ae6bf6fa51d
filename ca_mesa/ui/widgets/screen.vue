<template>
  <main class="ca-screen">
    <div class="ca-buttons" role="toolbar" aria-label="Run">
      <template v-for="(button, at) in buttons">
        <select v-if="button.options.length" :key="at" :aria-label="button.label"
                @change="press(button.action, $event.target.value)">
          <option v-for="option in button.options" :selected="option === button.value">{{ option }}</option>
        </select>
        <button v-else :key="at" :class="{ 'ca-primary': button.primary }" :disabled="!button.enabled"
                @click="press(button.action, button.value)">{{ button.label }}</button>
      </template>
    </div>
    <div class="ca-progress">
      <input v-if="timeline" ref="timeline" type="range" aria-label="Timeline" :aria-valuetext="status"
             min="0" :max="timeline[1]" @input="scrub(+$event.target.value)">
      <p role="status" :aria-live="isSettled ? 'polite' : 'off'">{{ status }}</p>
    </div>
    <div class="ca-panels">
      <section v-for="panel in panels" :key="panel.key" :data-key="panel.key" :aria-label="panel.title"
               :class="['ca-panel', `ca-${panel.kind}`, `ca-span-${panel.span}`]">
        <header>
          <h2>{{ panel.title }} <small>{{ panel.note }}</small></h2>
          <ul class="ca-legend">
            <li v-for="[words, colour, style] in panel.legend">
              <i :class="`ca-key-${style}`" :style="{ color: colour }"></i>{{ words }}
            </li>
          </ul>
        </header>
        <ca-chart v-if="panel.kind === 'Chart'" :panel="panel" :echarts="echarts" @pick="pick(panel, $event)"></ca-chart>
        <ca-dots v-else-if="panel.kind === 'Dots'" :panel="panel" @pick="pick(panel, $event)"></ca-dots>
        <div v-else class="ca-body" tabindex="0">
          <div v-if="panel.cards.length" class="ca-cards">
            <component v-for="(card, at) in panel.cards" :key="at" :is="card.value === null ? 'div' : 'button'"
                       class="ca-card" :aria-current="card.lit ? 'step' : null" :style="{ borderColor: card.colour }"
                       @click="card.value === null || pick(panel, card.value)">
              <b>{{ card.title }}</b><span v-for="line in card.lines">{{ line }}</span>
            </component>
          </div>
          <p v-if="panel.text">{{ panel.text }}</p>
          <pre v-if="panel.table">{{ panel.table }}</pre>
        </div>
      </section>
    </div>
  </main>
</template>

<script>
const MS_PER_FRAME = 1000 / 30;

module.exports = {
  data: () => ({ buttons: [], status: "", timeline: null, isSettled: true, panels: [] }),
  mounted() {
    this.arrays = {};
    requirejs([`${window.solara.cdn}/echarts@5.4.0/dist/echarts.common.min.js`], (echarts) => {
      this.echarts = Object.freeze({ init: echarts.init });
      this.ready();
    });
  },
  methods: {
    press(action, value) {
      this.act({ action, value });
    },
    pick(panel, value) {
      this.press(panel.key.split(" ")[0], value);
    },
    // A drag fires faster than runs can be replayed, so one request is under way at a time.
    scrub(position) {
      this.wanted = position;
      if (this.asked === undefined) this.press("seek", (this.asked = position));
    },
    jupyter_show(number, busy, content, buffers) {
      if (!this.echarts) return;
      this.latest = { number, busy, frame: content ? this.decoded(content, buffers) : this.latest?.frame };
      this.isScheduled ||= requestAnimationFrame(this.paint);
    },
    decoded(value, buffers) {
      if (Array.isArray(value)) return value.map((item) => this.decoded(item, buffers));
      if (value === null || typeof value !== "object") return value;
      if ("array" in value) {
        const bytes = buffers[value.buffer];
        if (bytes) this.arrays[value.array] = new Float32Array(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.byteLength));
        return this.arrays[value.array];
      }
      // Frozen, so that Vue does not watch every value.
      return Object.freeze(Object.fromEntries(Object.entries(value).map(([k, v]) => [k, this.decoded(v, buffers)])));
    },
    async paint(now) {
      if (this.latest.busy && now - this.paintedAt < MS_PER_FRAME - 5) return requestAnimationFrame(this.paint);
      const { number, busy, frame } = this.latest;
      Object.assign(this, { isScheduled: false, paintedAt: now });
      if (busy) this.painted(number); // the server makes the next frame meanwhile
      if (frame && frame !== this.shown) {
        const { buttons, status, timeline, is_settled: isSettled, panels } = (this.shown = frame);
        Object.assign(this, { buttons, status, timeline, isSettled, panels });
        await this.$nextTick();
      }
      const isOutdated = this.asked !== this.wanted;
      this.asked = undefined;
      if (isOutdated) return this.scrub(this.wanted);
      this.wanted = undefined;
      if (this.$refs.timeline && !this.$refs.timeline.matches(":active")) this.$refs.timeline.value = this.timeline[0];
    },
  },
};
</script>

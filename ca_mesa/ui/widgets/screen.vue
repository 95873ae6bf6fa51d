<template>
  <main class="ca-screen">
    <div class="ca-buttons" role="toolbar" aria-label="Run">
      <template v-for="(button, at) in frame.buttons">
        <select v-if="button.options.length" :key="at" :aria-label="button.label"
                @change="$emit('press', button.action, $event.target.value)">
          <option v-for="option in button.options" :selected="option === button.value">{{ option }}</option>
        </select>
        <!-- A disabled button would drop the keyboard's focus. -->
        <button v-else :key="at" :class="{ 'ca-primary': button.primary }" :aria-disabled="String(!button.enabled)"
                @click="button.enabled && $emit('press', button.action, button.value)">{{ button.label }}</button>
      </template>
    </div>
    <div class="ca-progress">
      <input v-if="frame.timeline" ref="timeline" type="range" aria-label="Timeline" :aria-valuetext="frame.status"
             min="0" :max="frame.timeline[1]" @input="$emit('press', 'seek', +$event.target.value)">
      <p role="status" :aria-live="frame.is_settled ? 'polite' : 'off'">{{ frame.status }}</p>
    </div>
    <div class="ca-panels">
      <section v-for="panel in frame.panels" :key="panel.key" :data-key="panel.key" :aria-label="panel.title"
               :class="['ca-panel', `ca-${panel.kind}`, `ca-span-${panel.span}`, { 'ca-marked': marked && panel.key.startsWith(marked) }]">
        <header>
          <h2>{{ panel.title }}</h2>
          <small v-if="panel.note">{{ panel.note }}</small>
          <ul class="ca-legend">
            <li v-for="[words, colour, style] in panel.legend">
              <i :class="`ca-key-${style}`" :style="{ color: colour }"></i>{{ words }}
            </li>
          </ul>
        </header>
        <ca-chart v-if="panel.kind === 'Chart'" ref="figures" :panel="panel" :echarts="echarts" @pick="pick(panel, $event)"></ca-chart>
        <ca-dots v-else-if="panel.kind === 'Dots'" ref="figures" :panel="panel" @pick="pick(panel, $event)"></ca-dots>
        <div v-else class="ca-body" tabindex="0">
          <div v-if="panel.cards.length" class="ca-cards">
            <b v-for="card in panel.cards" class="ca-card" :aria-current="card.lit ? 'step' : null">{{ card.title }}</b>
          </div>
          <p v-if="panel.text">{{ panel.text }}</p>
          <table v-if="panel.table.length">
            <tr v-for="row in panel.table"><td v-for="cell in row">{{ cell }}</td></tr>
          </table>
        </div>
      </section>
    </div>
  </main>
</template>

<script>
module.exports = {
  props: ["frame", "echarts", "marked"],
  mounted() {
    this.moveTimeline();
  },
  updated() {
    this.moveTimeline();
  },
  methods: {
    pick(panel, value) {
      this.$emit("press", panel.key.split(" ")[0], value);
    },
    // Not while it is being dragged.
    moveTimeline() {
      const slider = this.$refs.timeline;
      if (slider && !slider.matches(":active")) slider.value = this.frame.timeline[0];
    },
    figureOf(panel) {
      return this.$refs.figures.find((figure) => figure.panel.key === panel.key);
    },
  },
};
</script>

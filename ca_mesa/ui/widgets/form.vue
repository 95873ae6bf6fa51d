<template>
  <form class="ca-form" aria-label="Settings" @submit.prevent>
    <select aria-label="Presets" @change="preset($event.target.value); $event.target.selectedIndex = 0">
      <option disabled selected>Start from a preset…</option>
      <option v-for="name in presets">{{ name }}</option>
    </select>
    <div v-if="sides.length > 1" class="ca-sides">
      <button v-for="(words, at) in ['Left', 'Right']" type="button" :aria-pressed="String(at === shownSide)"
              @click="side = at">{{ words }}{{ hasError(sides[at]) ? " ⚠" : "" }}</button>
    </div>
    <component v-for="(fields, group) in groups" :key="group" :is="group ? 'details' : 'div'">
      <summary v-if="group">{{ group }}</summary>
      <div v-for="field in fields" :key="field.name" class="ca-field" :title="field.help">
        <label :for="field.name">{{ field.label }}</label>
        <select v-if="field.options.length" :id="field.name" :aria-invalid="!!field.error" @change="set(field, $event.target.value)">
          <option v-for="[value, words] in field.options" :key="value" :value="value" :selected="value === field.text">{{ words }}</option>
        </select>
        <input v-else :id="field.name" :value="drafts[field.name] === undefined ? field.text : drafts[field.name]"
               :aria-invalid="!!field.error" placeholder="none" autocomplete="off"
               @input="$set(drafts, field.name, $event.target.value)" @change="set(field, $event.target.value)">
        <input v-if="field.stops.length" type="range" min="0" :max="field.stops.length - 1" :value="stopOf(field)"
               :aria-label="`Slider for ${field.name}`" :aria-valuetext="field.text"
               @input="$set(drafts, field.name, field.stops[$event.target.value])"
               @change="set(field, field.stops[$event.target.value])">
        <label v-if="field.upload" class="ca-upload">Use a file of your own…<input type="file" @change="send(field, $event.target)"></label>
        <p v-if="field.remark" class="ca-remark">{{ field.remark }}</p>
        <p v-if="field.error" class="ca-error" role="alert">{{ field.error }}</p>
      </div>
    </component>
  </form>
</template>

<script>
module.exports = {
  data: () => ({ side: 0, drafts: {} }),
  computed: {
    shownSide() {
      return Math.min(this.side, this.sides.length - 1);
    },
    groups() {
      const groups = {};
      for (const field of this.sides[this.shownSide]) (groups[field.group] ||= []).push(field);
      return groups;
    },
  },
  watch: {
    sides() {
      // What is being typed now outlives the answer to the edit before it.
      const { id, type } = document.activeElement, typing = type === "text" && id !== this.sent && this.drafts[id];
      this.drafts = typing ? { [id]: typing } : {};
      this.$nextTick(this.unfoldErrors);
    },
  },
  mounted() {
    this.unfoldErrors();
  },
  methods: {
    hasError: (fields) => fields.some((field) => field.error),
    unfoldErrors() {
      for (const error of this.$el.querySelectorAll("details .ca-error")) error.closest("details").open = true;
      this.$el.querySelector(".ca-error")?.scrollIntoView({ block: "nearest" });
    },
    stopOf({ name, text, stops }) {
      const gaps = stops.map((stop) => Math.abs(stop - (+(this.drafts[name] ?? text) || 0)));
      return gaps.indexOf(Math.min(...gaps));
    },
    set(field, value) {
      this.edit([(this.sent = field.name), String(value)]);
    },
    async send(field, input) {
      // One byte past the limit is enough for the server to refuse the file.
      const [file] = input.files, content = await file.slice(0, field.upload + 1).arrayBuffer();
      this.upload([field.name, file.name], [content]);
      input.value = "";
    },
  },
};
</script>

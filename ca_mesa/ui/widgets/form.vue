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
        <div v-if="field.table" class="ca-table">
          <table aria-label="Payoffs">
            <tr v-for="(row, r) in tableOf(field)">
              <td v-for="(cell, c) in row">
                <input v-if="r || c" :value="cell" :aria-label="r && c ? `${row[0]} against ${tableOf(field)[0][c]}` : 'Name of an action'"
                       @input="setCell(field, r, c, $event.target.value)" @keydown.enter="apply(field)">
              </td>
            </tr>
          </table>
          <button type="button" @click="apply(field)">Apply</button>
          <button type="button" aria-label="Add an action" @click="resize(field, 1)">+</button>
          <button type="button" aria-label="Remove an action" @click="resize(field, -1)">−</button>
        </div>
        <label v-if="field.upload" class="ca-upload">Use a file of your own…<input type="file" @change="send(field, $event.target)"></label>
        <p v-if="field.remark" class="ca-remark">{{ field.remark }}</p>
        <p v-if="field.error" class="ca-error" role="alert">{{ field.error }}</p>
      </div>
    </component>
  </form>
</template>

<script>
module.exports = {
  data: () => ({ side: 0, drafts: {}, table: null }),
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
      if (!this.hasError(this.sides.flat())) this.table = null;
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
    tableOf(field) {
      return this.table || field.table;
    },
    setCell(field, r, c, text) {
      const rows = this.tableOf(field).map((row) => [...row]), twin = rows[c]?.[r];
      if (!(r && c) && twin === rows[r][c]) rows[c][r] = text; // an action that both players have
      rows[r][c] = text;
      this.table = rows;
    },
    resize(field, change) {
      const rows = this.tableOf(field), isTable = rows[0].length > 2, name = `action ${rows.length}`;
      const blank = rows[1][1].includes(",") ? "(0, 0)" : "0";
      if (change > 0) {
        const wider = rows.map((row, r) => (isTable ? [...row, r ? blank : name] : row));
        this.table = [...wider, wider[0].map((_, c) => (c ? blank : name))];
      } else if (rows.length > 3) {
        this.table = rows.slice(0, -1).map((row) => (row.length > 3 ? row.slice(0, -1) : row));
      }
    },
    apply(field) {
      const text = this.tableOf(field).map((row) => row.join("\t")).join("\n");
      this.upload([field.name, "The table"], [new TextEncoder().encode(text).buffer]);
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

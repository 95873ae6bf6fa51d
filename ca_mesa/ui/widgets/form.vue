<template>
  <form class="ca-form" aria-label="Settings" @submit.prevent>
    <details class="ca-presets" @click="$event.target.href && ($event.currentTarget.open = false)">
      <summary>Start from a preset</summary>
      <a v-for="link in view.presets" :href="root + link.href">{{ link.words }}</a>
    </details>
    <div v-if="view.sides.length > 1" class="ca-sides">
      <button v-for="(words, at) in ['Left', 'Right']" type="button" :aria-pressed="String(at === shownSide)"
              @click="side = at">{{ words }}{{ refused(at).length ? " ⚠" : "" }}</button>
      <p v-for="field in refused(1 - shownSide)" class="ca-error" role="alert">
        On the {{ shownSide ? "left" : "right" }}: {{ field.label }}. {{ field.error }}
      </p>
    </div>
    <component v-for="(fields, group) in groups" :key="group" :is="group ? 'details' : 'div'">
      <summary v-if="group">{{ group }} <mark v-if="nChanged(fields)">{{ nChanged(fields) }} set</mark></summary>
      <div v-for="field in fields" :key="field.name" class="ca-field" :class="{ 'ca-own': field.is_own }" :title="field.help">
        <label :for="field.name">{{ field.label }}</label>
        <select v-if="field.options.length" :id="field.name" :aria-invalid="!!field.error" @change="set(field, $event.target.value)">
          <option v-for="[value, words] in field.options" :key="words" :value="value" :selected="value === shown(field)">{{ words }}</option>
        </select>
        <input v-else :id="field.name" :value="shown(field)" :aria-invalid="!!field.error" :placeholder="field.blank"
               autocomplete="off" @input="type(field.name, $event.target.value)" @change="set(field, $event.target.value)"
               @blur="leave(field.name)">
        <input v-if="field.stops.length" type="range" min="0" :max="field.stops.length - 1" :value="stopOf(field)"
               :aria-label="`Slider for ${field.label}`" :aria-valuetext="field.text || field.blank"
               @input="type(field.name, field.stops[$event.target.value])" @pointerup="set(field, shown(field), true)"
               @change="set(field, field.stops[$event.target.value])">
        <div v-if="field.editor.table" class="ca-table">
          <table aria-label="Payoffs">
            <tr v-for="(row, r) in field.editor.table">
              <td v-for="(cell, c) in row">
                <input v-if="r || row.length > 2 && c" :value="shown({ name: [field.name, r, c], text: cell })" autocomplete="off"
                       :aria-label="r && c ? `${row[0]} against ${field.editor.table[0][c]}` : 'Name of an action'"
                       :aria-invalid="String(field.error_at) === String([r, c])" @blur="leave([field.name, r, c])"
                       @input="type([field.name, r, c], $event.target.value)" @change="setCell(field, r, c, $event.target.value)">
                <template v-else>{{ cell }}</template>
              </td>
            </tr>
          </table>
        </div>
        <p v-if="field.error" class="ca-error" role="alert">{{ field.error }}</p>
        <div v-if="field.editor.table" class="ca-row">
          <button type="button" :aria-disabled="String(!field.editor.can_grow)"
                  @click="field.editor.can_grow && request('resize', [field.name, true])">Add an action</button>
          <button type="button" :aria-disabled="String(!field.editor.can_shrink)"
                  @click="request('resize', [field.name, false])">Remove one</button>
        </div>
        <p v-if="field.editor.remark" class="ca-remark">{{ field.editor.remark }}</p>
        <ca-upload v-if="field.editor.upload" :field="field" :upload="view.upload" @request="request"></ca-upload>
        <button v-if="field.is_own" type="button" class="ca-link" @click="set(field, '')">Follow the left</button>
      </div>
    </component>
  </form>
</template>

<script>
// A field shows the server's text, except for a draft: what is being typed, or is on its way there.
module.exports = {
  props: ["view", "root", "isCurrent"],
  data: () => ({ side: 0, drafts: {} }),
  computed: {
    shownSide() {
      return Math.min(this.side, this.view.sides.length - 1);
    },
    groups() {
      const groups = { "": [] };
      for (const field of this.view.sides[this.shownSide]) (groups[field.group] ||= []).push(field);
      return groups;
    },
  },
  watch: {
    isCurrent: "dropSentDrafts",
    view(view, before) {
      if (view.title !== before.title) this.side = 0;
      this.dropSentDrafts();
      this.$nextTick(this.showErrors);
    },
  },
  mounted() {
    this.side = +(!this.refused(0).length && this.refused(1).length > 0);
    this.$nextTick(this.showErrors);
  },
  methods: {
    request(action, value) {
      this.$emit("request", action, value);
    },
    refused(side) {
      return this.view.sides[side]?.filter((field) => field.error) ?? [];
    },
    nChanged: (fields) => fields.filter((field) => field.is_changed).length,
    shown({ name, text }) {
      return this.drafts[name]?.text ?? text;
    },
    type(name, text, isSent = false) {
      this.$set(this.drafts, String(name), { text: String(text), isSent });
    },
    leave(name) {
      if (!this.drafts[name]?.isSent) this.$delete(this.drafts, String(name));
    },
    // A slider that is dragged back to its place reports no change, but has left a draft.
    set(field, text, onlyIfDrafted) {
      if (onlyIfDrafted && this.drafts[field.name]?.isSent !== false) return;
      this.type(field.name, text, true);
      this.request("edit", { [field.name]: String(text) });
    },
    setCell(field, r, c, text) {
      this.type([field.name, r, c], text, true);
      this.request("cell", [field.name, r, c, text]);
    },
    dropSentDrafts() {
      if (this.isCurrent) this.drafts = Object.fromEntries(Object.entries(this.drafts).filter(([, draft]) => !draft.isSent));
    },
    stopOf(field) {
      const text = this.shown(field), isOff = ["", "none"].includes(text);
      const gaps = field.stops.map((stop) => (stop === "none" ? (isOff ? -1 : Infinity) : Math.abs(stop - (+text || 0))));
      return gaps.indexOf(Math.min(...gaps));
    },
    showErrors() {
      for (const error of this.$el.querySelectorAll("details .ca-error")) error.closest("details").open = true;
      const near = document.activeElement.closest(".ca-field")?.querySelector(".ca-error");
      (near || this.$el.querySelector(".ca-error"))?.scrollIntoView({ block: "nearest" });
    },
    async show(name) {
      this.side = this.view.sides.findIndex((fields) => fields.some((field) => field.name === name));
      await this.$nextTick();
      this.showErrors();
      const control = document.getElementById(name);
      (control.parentElement.querySelector("td [aria-invalid]") || control).focus();
    },
  },
};
</script>

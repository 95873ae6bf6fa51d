<template>
  <div>
    <label class="ca-link ca-upload">Use a file of your own…<input type="file" @change="send($event.target)"></label>
    <section v-if="upload && upload.field === field.name" class="ca-reading" :aria-label="`What was read from ${upload.name}`">
      <p v-if="upload.error" :class="{ 'ca-error': !upload.choices.length }" role="alert">{{ upload.error }}</p>
      <p v-else role="status">{{ upload.description }}</p>
      <button v-for="[words, answer] in upload.choices" type="button" @click="$emit('request', 'answer', answer)">{{ words }}</button>
      <details v-if="upload.options.length">
        <summary>Read it another way</summary>
        <label v-for="option in upload.options" :key="option.name">{{ option.label }}
          <select v-if="option.values.length" :value="upload.answers[option.name] || ''" @change="answer(option, $event)">
            <option value="">As the file says</option>
            <option v-for="[value, words] in option.values" :value="value">{{ words }}</option>
          </select>
          <input v-else :value="upload.answers[option.name]" placeholder="as the file says" @change="answer(option, $event)">
        </label>
      </details>
      <div class="ca-row">
        <button v-if="upload.text" type="button" class="ca-accept" @click="accept">Use this network</button>
        <button type="button" @click="$emit('request', 'cancel')">Cancel</button>
      </div>
    </section>
  </div>
</template>

<script>
module.exports = {
  props: ["field", "upload"],
  watch: {
    async upload() {
      await this.$nextTick();
      this.$el.querySelector(".ca-reading")?.scrollIntoView({ block: "nearest" });
    },
  },
  methods: {
    send(input) {
      const [file] = input.files, reader = new FileReader();
      reader.onload = () => {
        this.file = { field: this.field.name, name: file.name, content: reader.result.split(",")[1] ?? "" };
        this.$emit("request", "upload", this.file);
        input.value = "";
      };
      // One byte past the limit is enough for the server to refuse the file.
      reader.readAsDataURL(file.slice(0, this.field.editor.upload + 1));
    },
    answer(option, event) {
      this.$emit("request", "answer", { [option.name]: event.target.value.trim() });
    },
    // The tab keeps the file, to send it again if the server restarts.
    accept() {
      this.$emit("request", "accept");
      this.$el.querySelector("[type=file]").focus();
      for (const key of Object.keys(sessionStorage)) {
        if (key.startsWith("upload-") && !location.search.includes(key)) sessionStorage.removeItem(key);
      }
      try {
        if (this.file) sessionStorage.setItem(this.upload.text, JSON.stringify({ ...this.file, answers: this.upload.answers }));
      } catch {} // with no room for it, the page asks for the file after a restart
    },
  },
};
</script>

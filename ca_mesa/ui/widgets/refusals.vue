<template>
  <main class="ca-refusals">
    <h2 tabindex="-1">Nothing is running</h2>
    <p v-if="view.failure" class="ca-error" role="alert">The run failed. {{ view.failure }}</p>
    <template v-for="(fields, side) in view.sides">
      <div v-for="field in fields.filter((field) => field.error)" :key="field.name" class="ca-error">
        <p><b>{{ side ? "On the right: " : "" }}{{ field.label }}.</b> {{ field.error }}</p>
        <button @click="$emit('show', field.name)">Go to it</button>
        <button v-if="side ? field.is_own : field.is_changed" @click="$emit('request', 'edit', { [field.name]: '' })">Clear it</button>
      </div>
    </template>
    <p>Your other settings are kept. The browser's Back button undoes the last change.</p>
  </main>
</template>

<script>
module.exports = { props: ["view"] };
</script>

<template>
  <section class="ca-lesson" aria-label="Lesson">
    <h2>{{ lesson.title }}</h2>
    <p v-if="lesson.notice" class="ca-notice"><b>Notice.</b> {{ lesson.notice }}</p>
    <p v-else>You have changed the setting, so the lesson's words no longer apply.</p>
    <p v-if="lesson.seed" class="ca-remark">{{ lesson.seed }}</p>
    <ul aria-label="Things to try">
      <li v-for="link in lesson.tries" :key="link.words">
        <b v-if="link.is_current">{{ link.words }}</b>
        <a v-else :href="root + link.href">{{ link.words }}</a>
      </li>
    </ul>
    <a v-if="lesson.back" :href="root + lesson.back">Back to the lesson's setting</a>
    <a v-for="link in lesson.next" :href="root + link.href">{{ link.words }}</a>
  </section>
</template>

<script>
module.exports = { props: ["lesson", "root"] };
</script>

<template>
  <div class="ca-body" tabindex="0" role="group" aria-label="The population. Left and right arrows pick one."
       @click="pickNearest" @keydown.left.prevent="pickNext(-1)" @keydown.right.prevent="pickNext(1)">
    <canvas ref="links"></canvas><canvas ref="dots"></canvas>
  </div>
</template>

<script>
const LABEL_HEIGHT = 18;

module.exports = {
  props: ["panel"],
  watch: { panel: "draw" },
  mounted() {
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      Object.assign(this, { width: contentRect.width, height: contentRect.height, links: undefined });
      for (const canvas of [this.$refs.links, this.$refs.dots]) {
        canvas.width = this.width * devicePixelRatio;
        canvas.height = this.height * devicePixelRatio;
        canvas.getContext("2d").scale(devicePixelRatio, devicePixelRatio);
      }
      this.draw(this.panel);
    });
    this.observer.observe(this.$el);
  },
  beforeDestroy() {
    this.observer.disconnect();
  },
  methods: {
    // The server's canvas is 2 by 1. It is stretched to fit, and a dot stays round.
    place(i) {
      const { points, links } = this.panel, margin = links ? 16 : 2, top = links ? margin : LABEL_HEIGHT;
      return [margin + points[2 * i] * (this.width / 2 - margin), top + points[2 * i + 1] * (this.height - top - margin)];
    },
    cleared(canvas) {
      const pen = canvas.getContext("2d");
      pen.clearRect(0, 0, this.width, this.height);
      return pen;
    },
    join(pen, i, j) {
      pen.beginPath();
      pen.moveTo(...this.place(i));
      pen.lineTo(...this.place(j));
      pen.stroke();
    },
    draw(panel) {
      if (!this.width) return;
      const { shades, palette, radii, links, labels, picked, neighbours } = panel;
      if (links !== this.links) this.drawLinks((this.links = links));
      const pen = this.cleared(this.$refs.dots), unit = Math.min(this.width / 2, this.height - LABEL_HEIGHT);
      const circle = (i, extra = 0) => {
        pen.beginPath();
        pen.arc(...this.place(i), Math.max(1, radii[i] * unit + extra), 0, 2 * Math.PI);
      };
      Object.assign(pen, { strokeStyle: "#222", lineWidth: 1, font: "600 12px system-ui", textAlign: "center" });
      if (links) for (const j of neighbours) this.join(pen, picked, j);
      shades.forEach((shade, i) => { pen.fillStyle = palette[shade]; circle(i); pen.fill(); });
      pen.lineWidth = 1.5;
      for (const j of neighbours) { circle(j, 1); pen.stroke(); }
      if (picked !== null) { pen.lineWidth = 4; circle(picked, 2); pen.stroke(); }
      pen.fillStyle = "#222";
      let free = 0;
      for (const [x, text] of labels) {
        const half = pen.measureText(text).width / 2;
        const middle = Math.min(Math.max(x * this.width / 2, free + half), this.width - half);
        if (middle - half >= free && Math.abs(middle - x * this.width / 2) < half / 2) {
          pen.fillText(text, middle, 12);
          free = middle + half + 8;
        }
      }
    },
    drawLinks(links) {
      const pen = this.cleared(this.$refs.links);
      if (!links) return;
      pen.strokeStyle = `rgba(0, 0, 0, ${Math.min(0.45, this.width / 160 / Math.sqrt(links.length / 2))})`;
      for (let at = 0; at < links.length; at += 2) this.join(pen, links[at], links[at + 1]);
    },
    pickNearest({ offsetX, offsetY }) {
      const gaps = this.panel.shades.map((_, i) => Math.hypot(this.place(i)[0] - offsetX, this.place(i)[1] - offsetY));
      this.$emit("pick", gaps.indexOf(Math.min(...gaps)));
    },
    pickNext(step) {
      const { picked, shades } = this.panel;
      this.$emit("pick", picked === null ? 0 : (picked + step + shades.length) % shades.length);
    },
  },
};
</script>

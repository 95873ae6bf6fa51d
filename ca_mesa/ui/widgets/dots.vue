<template>
  <div class="ca-body" v-bind="keyboard" @click="pickNearest" @keydown.left.prevent="pickNext(-1)" @keydown.right.prevent="pickNext(1)">
    <canvas ref="links"></canvas><canvas ref="dots"></canvas>
  </div>
</template>

<script>
const LABEL_HEIGHT = 18, INK = "#222", FONT = "600 12px sans-serif";
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: FONT });

// The two pens draw alike: one on the screen, and one in a downloaded picture.
function canvasPen(canvas) {
  const context = Object.assign(canvas.getContext("2d"), { font: FONT, textAlign: "center" });
  context.clearRect(0, 0, canvas.width / devicePixelRatio + 1, canvas.height / devicePixelRatio + 1);
  const arc = ([x, y], radius) => { context.beginPath(); context.arc(x, y, radius, 0, 2 * Math.PI); };
  const stroke = (strokeStyle, lineWidth) => Object.assign(context, { strokeStyle, lineWidth }).stroke();
  return {
    dot(at, radius, colour) { arc(at, radius); context.fillStyle = colour; context.fill(); },
    ring(at, radius, width) { arc(at, radius); stroke(INK, width); },
    line(from, to, colour) { context.beginPath(); context.moveTo(...from); context.lineTo(...to); stroke(colour, 1); },
    text(words, x) { context.fillStyle = INK; context.fillText(words, x, 12); },
  };
}

function svgPen(parts) {
  const circle = ([x, y], radius, rest) => parts.push(`<circle cx="${x.toFixed(1)}" cy="${y.toFixed(1)}" r="${radius.toFixed(1)}" ${rest}/>`);
  return {
    dot: (at, radius, colour) => circle(at, radius, `fill="${colour}"`),
    ring: (at, radius, width) => circle(at, radius, `fill="none" stroke="${INK}" stroke-width="${width}"`),
    line: (from, to, colour) => parts.push(`<path d="M${from.map(Math.round)}L${to.map(Math.round)}" stroke="${colour}"/>`),
    text: (words, x) => parts.push(`<text x="${x}" y="12" text-anchor="middle" style="font: ${FONT}">${new XMLSerializer().serializeToString(new Text(words))}</text>`),
  };
}

// The server's canvas is 2 by 1. It is stretched to fit, and a dot stays round.
function placer({ points, links }, width, height) {
  const margin = links ? 16 : 4, top = links ? margin : LABEL_HEIGHT;
  return (i) => [margin + points[2 * i] * (width / 2 - margin), top + points[2 * i + 1] * (height - top - margin)];
}

function drawLinks(pen, panel, width, height) {
  const links = panel.links ?? [], place = placer(panel, width, height);
  const colour = `rgba(0, 0, 0, ${Math.min(0.45, width / 160 / Math.sqrt(links.length / 2)).toFixed(2)})`;
  for (let at = 0; at < links.length; at += 2) pen.line(place(links[at]), place(links[at + 1]), colour);
}

function drawDots(pen, panel, width, height) {
  const { shades, palette, radii, labels, picked, neighbours } = panel, place = placer(panel, width, height);
  const unit = Math.min(width / 2, height - LABEL_HEIGHT), radius = (i) => Math.max(1, radii[i] * unit);
  shades.forEach((shade, i) => pen.dot(place(i), radius(i), palette[shade]));
  for (const j of neighbours) {
    pen.line(place(picked), place(j), INK);
    pen.ring(place(j), radius(j) + 1, 1.5);
  }
  if (picked !== null) pen.ring(place(picked), radius(picked) + 2, 4);
  let free = 0;
  for (const [x, words] of labels) {
    const half = ruler.measureText(words).width / 2, middle = Math.min(Math.max(x * width / 2, free + half), width - half);
    if (middle - half >= free && Math.abs(middle - x * width / 2) < half / 2) {
      pen.text(words, middle);
      free = middle + half + 8;
    }
  }
}

module.exports = {
  props: ["panel"],
  computed: {
    keyboard() {
      const label = "The population. Left and right arrows pick one.";
      return this.panel.can_pick ? { tabindex: 0, role: "group", "aria-label": label, title: "Click one" } : {};
    },
  },
  watch: { panel: "draw" },
  mounted() {
    this.observer = new ResizeObserver(([{ contentRect: { width, height } }]) => {
      Object.assign(this, { size: [width, height], links: undefined });
      for (const canvas of [this.$refs.links, this.$refs.dots]) {
        Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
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
    draw(panel) {
      if (!this.size) return;
      if (panel.links !== this.links) drawLinks(canvasPen(this.$refs.links), panel, ...this.size);
      this.links = panel.links;
      drawDots(canvasPen(this.$refs.dots), panel, ...this.size);
    },
    asSvg(width, height) {
      const parts = [];
      for (const draw of [drawLinks, drawDots]) draw(svgPen(parts), this.panel, width, height);
      return `<svg xmlns="http://www.w3.org/2000/svg">${parts.join("")}</svg>`;
    },
    pickNearest({ offsetX, offsetY }) {
      const place = placer(this.panel, ...this.size);
      const gaps = this.panel.shades.map((_, i) => Math.hypot(place(i)[0] - offsetX, place(i)[1] - offsetY));
      if (this.panel.can_pick) this.$emit("pick", gaps.indexOf(Math.min(...gaps)));
    },
    pickNext(step) {
      const { picked, shades } = this.panel;
      this.$emit("pick", picked === null ? 0 : (picked + step + shades.length) % shades.length);
    },
  },
};
</script>

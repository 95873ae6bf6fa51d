<template>
  <div class="ca-downloads">
    <span>Download</span>
    <button :disabled="!view.is_running" @click="$emit('request', 'download')">CSV</button>
    <button :disabled="!view.is_running" @click="savePng">PNG</button>
    <button :disabled="!view.is_running" @click="save(picture(), 'svg')">SVG</button>
  </div>
</template>

<script>
// A picture is drawn from the frame on the screen, by the same code and in the viewer's fonts.
const WIDTH = 1200, MARGIN = 16, FIGURE_HEIGHT = 230, LINE = 18, PIXELS_PER_UNIT = 2, LONGEST_VALUE = 200;
const ruler = document.createElement("canvas").getContext("2d");

function element(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function widthOf(words, weight = 400) {
  ruler.font = `${weight} 13px sans-serif`;
  return ruler.measureText(words).width;
}

// Writes from the top down, in a column of the picture.
class Column {
  constructor(picture, x, y, width) {
    Object.assign(this, { picture, x, y, width });
  }
  put(words, x, attributes = {}) {
    this.picture.append(element("text", { x: this.x + x, y: this.y + 13, ...attributes }, words));
  }
  write(text, weight = 400) {
    for (const paragraph of text.split("\n").filter(Boolean)) {
      let line = "";
      for (const word of [...paragraph.match(/\S{1,24}\s*/gu) ?? [], null]) {
        if (word === null || widthOf(line + word.trim(), weight) > this.width) {
          this.put(line, 0, { "font-weight": weight });
          [this.y, line] = [this.y + LINE, ""];
        }
        line += word;
      }
    }
  }
  legend(keys) {
    let x = 0;
    for (const [words, colour, style] of keys) {
      if (x && x + 20 + widthOf(words) > this.width) [x, this.y] = [0, this.y + LINE];
      const [left, middle] = [this.x + x, this.y + 9];
      const stroke = { stroke: colour, "stroke-width": { thin: 1.2, wide: 5, dashed: 1.5 }[style] ?? 2.5, "stroke-dasharray": style === "dashed" ? 4 : 0 };
      if (style === "rings") this.picture.append(element("circle", { cx: left + 8, cy: middle, r: 4, fill: "none", ...stroke }));
      else if (["dots", "bars"].includes(style)) this.picture.append(element("circle", { cx: left + 8, cy: middle, r: 5, fill: colour }));
      else this.picture.append(element("path", { d: `M${left} ${middle}h15`, ...stroke }));
      this.put(words, x + 19);
      x += 30 + widthOf(words);
    }
    if (keys.length) this.y += LINE;
  }
  table(rows) {
    for (const [first, ...others] of rows) {
      this.put(first, 0);
      others.forEach((cell, at) => this.put(cell, this.width * (0.45 + 0.55 * (at + 1) / others.length), { "text-anchor": "end" }));
      this.y += LINE;
    }
  }
  figure(markup) {
    const figure = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
    this.picture.append(element("g", { transform: `translate(${this.x} ${this.y})` }, ...figure.childNodes));
    this.y += FIGURE_HEIGHT;
  }
}

function inWords(fields) {
  return fields.map(({ label, text, blank, options, editor }) => {
    const table = editor.table?.slice(1).map(([name, ...cells]) => `${name}: ${cells.join(", ")}`).join("; ");
    const value = text.startsWith("upload-") ? editor.remark : Object.fromEntries(options)[text] ?? (text || blank);
    const words = table ? `${value} (${table})` : value;
    return `${label}: ${words.length > LONGEST_VALUE ? `${words.slice(0, LONGEST_VALUE)}…` : words}`;
  });
}

module.exports = {
  props: ["view", "screen"],
  methods: {
    picture() {
      const screen = this.screen(), { status, panels } = screen.frame, whole = WIDTH - 2 * MARGIN;
      const picture = element("svg", { "font-family": "sans-serif", "font-size": 13, fill: "#222" });
      picture.append(element("rect", { width: "100%", height: "100%", fill: "#fff" }));
      const page = new Column(picture, MARGIN, MARGIN, whole);
      page.write(`${this.view.title}. ${status}`, 700);
      let used = 12, top;
      for (const panel of panels) {
        if (used + panel.span > 12) [used, top] = [0, page.y + MARGIN];
        const column = new Column(picture, MARGIN + used * (whole + MARGIN) / 12, top, panel.span * (whole + MARGIN) / 12 - MARGIN);
        column.write(panel.title, 700);
        column.write(panel.note);
        column.legend(panel.legend);
        if (panel.kind !== "Words") column.figure(screen.figureOf(panel).asSvg(column.width, FIGURE_HEIGHT));
        column.write(panel.text ?? "");
        column.table(panel.table ?? []);
        [used, page.y] = [used + panel.span, Math.max(page.y, column.y)];
      }
      page.y += MARGIN;
      const [left, right] = this.view.sides.map(inWords);
      page.write(`${right ? "Left. " : ""}${left.join("; ")}`);
      if (right) page.write(`Right, where it differs. ${right.filter((words) => !left.includes(words)).join("; ")}`);
      for (const [name, value] of Object.entries({ width: WIDTH, height: page.y + MARGIN, viewBox: `0 0 ${WIDTH} ${page.y + MARGIN}` })) {
        picture.setAttribute(name, value);
      }
      return new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
    },
    async savePng() {
      const image = Object.assign(new Image(), { src: URL.createObjectURL(this.picture()) });
      await image.decode();
      const size = { width: PIXELS_PER_UNIT * image.width, height: PIXELS_PER_UNIT * image.height };
      const canvas = Object.assign(document.createElement("canvas"), size);
      canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
      URL.revokeObjectURL(image.src);
      canvas.toBlob((png) => this.save(png, "png"));
    },
    save(content, kind) {
      const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: `ca-mesa.${kind}` });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    },
  },
};
</script>

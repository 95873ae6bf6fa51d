<template>
  <div class="ca-body" v-bind="keyboard" @keydown.left.prevent="move(-1)" @keydown.right.prevent="move(1)"
       @keydown.enter="pointed && $emit('pick', pointed.value)" @focus="$el.matches(':focus-visible') && move(0)" @blur="point(null)">
    <div ref="plot" class="ca-plot" aria-hidden="true"></div>
    <small v-if="keyboard.tabindex === 0" class="ca-pointed" aria-live="polite">{{ pointed && pointed.label }}</small>
  </div>
</template>

<script>
const WIDTHS = { line: 2, thin: 1.1, wide: 5, dashed: 1.3 };
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

function axisOption({ name, least, most, scale, ticks }, isX) {
  const words = (value) => {
    if (ticks.length) return ticks[value] ?? "";
    if (scale === "whole") return value <= least || value >= most ? "" : value.toLocaleString("en");
    return scale === "percent" ? `${Math.round(100 * value)}%` : compact.format(value);
  };
  return {
    type: scale === "log" ? "log" : "value",
    name, min: least, max: most, nameLocation: "middle", nameGap: isX ? 22 : 36,
    splitNumber: 5,
    interval: ticks.length ? 1 : scale === "percent" || most === 1 ? most / (most > 0.25 ? 2 : 1) : undefined,
    minInterval: scale === "whole" ? 1 : 0,
    nameTextStyle: { color: "#555" },
    axisLine: { onZero: false, show: isX },
    axisTick: { show: isX },
    splitLine: { show: !isX, lineStyle: { color: "#ececec" } },
    axisLabel: { color: "#555", hideOverlap: true, formatter: words, width: isX ? null : 40, overflow: "truncate", ellipsis: "…" },
  };
}

function seriesOption({ data, style, colour: color }, size) {
  const shared = { data, color, dimensions: ["x", "y"], silent: style !== "dots", clip: false };
  const emphasis = { scale: 1.6, itemStyle: { borderColor: "#222", borderWidth: 2 } };
  if (style === "dots") return { ...shared, type: "scatter", symbolSize: size, itemStyle: { opacity: 1, borderColor: "#fff" }, emphasis };
  if (style === "rings") return { ...shared, type: "scatter", symbolSize: size - 2, itemStyle: { opacity: 1, color: "#fff", borderColor: color, borderWidth: 1.5 } };
  if (style === "bars") return { ...shared, type: "bar", barGap: "-100%", barMaxWidth: 8, barMinWidth: 1 };
  const lineStyle = { width: WIDTHS[style], type: style === "dashed" ? "dashed" : "solid" };
  return { ...shared, type: "line", showSymbol: false, lineStyle, emphasis: { disabled: true } };
}

function linesOf({ series }) {
  return series.flatMap(({ x, y, colours, ...rest }) => colours.map((colour, row) => {
    const data = new Float32Array(2 * x.length);
    x.forEach((value, at) => { data[2 * at] = value; data[2 * at + 1] = y[row * x.length + at]; });
    return { ...rest, data, colour };
  }));
}

function option(panel, lines) {
  return {
    animation: false,
    textStyle: { fontFamily: "sans-serif" },
    grid: { left: panel.y.name ? 52 : 46, right: 20, top: 9, bottom: 38 },
    xAxis: axisOption(panel.x, true),
    yAxis: axisOption(panel.y, false),
    series: lines.map((line) => seriesOption(line, panel.dot_size)),
  };
}

module.exports = {
  props: ["echarts", "panel"],
  data: () => ({ pointed: null }),
  computed: {
    keyboard() {
      const label = "The runs. Left and right arrows choose one, and Enter replays it.";
      return this.panel.series.some(({ values }) => values.length) ? { tabindex: 0, role: "group", "aria-label": label } : {};
    },
  },
  watch: { panel: "draw" },
  mounted() {
    this.chart = this.echarts.init(this.$refs.plot);
    this.chart.on("click", (dot) => this.dotAt(dot).value === undefined || this.$emit("pick", this.dotAt(dot).value));
    this.chart.on("mouseover", (dot) => this.point(this.dotAt(dot)));
    this.chart.on("mouseout", () => this.point(null));
    this.observer = new ResizeObserver(() => this.chart.resize());
    this.observer.observe(this.$el);
    // On a phone most charts are scrolled out of sight, and need not be drawn.
    this.sight = new IntersectionObserver((entries) => {
      this.isInSight = entries.at(-1).isIntersecting;
      this.draw(this.panel);
    });
    this.sight.observe(this.$el);
  },
  beforeDestroy() {
    this.observer.disconnect();
    this.sight.disconnect();
    this.chart.dispose();
  },
  methods: {
    draw(panel) {
      if (!this.isInSight) return;
      const lines = linesOf(panel), look = JSON.stringify([panel.x, panel.y, lines.map((line) => line.style + line.colour)]);
      if (look === this.look) return this.chart.setOption({ series: lines.map(({ data }) => ({ data })) });
      this.look = look;
      this.chart.setOption(option(panel, lines), true);
    },
    asSvg(width, height) {
      const chart = this.echarts.init(null, null, { renderer: "svg", ssr: true, width, height });
      chart.setOption(option(this.panel, linesOf(this.panel)));
      const markup = chart.renderToSVGString();
      chart.dispose();
      return markup;
    },
    dotAt({ seriesIndex, dataIndex }, lines = linesOf(this.panel)) {
      const { values, labels, data } = lines[seriesIndex];
      return { seriesIndex, dataIndex, value: values[dataIndex], label: labels[dataIndex], x: data[2 * dataIndex], y: data[2 * dataIndex + 1] };
    },
    point(dot) {
      this.pointed = dot;
      this.chart.dispatchAction({ type: "downplay" });
      if (dot) this.chart.dispatchAction({ type: "highlight", seriesIndex: dot.seriesIndex, dataIndex: dot.dataIndex });
    },
    move(step) {
      const lines = linesOf(this.panel);
      const dots = lines.flatMap(({ values }, seriesIndex) => values.map((_, dataIndex) => this.dotAt({ seriesIndex, dataIndex }, lines)));
      dots.sort((a, b) => a.x - b.x || a.y - b.y);
      const at = dots.findIndex((dot) => dot.seriesIndex === this.pointed?.seriesIndex && dot.dataIndex === this.pointed.dataIndex);
      this.point(dots.at((Math.max(at, 0) + step) % dots.length));
    },
  },
};
</script>

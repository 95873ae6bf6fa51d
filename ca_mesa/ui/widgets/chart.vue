<template>
  <div class="ca-body" aria-hidden="true"></div>
</template>

<script>
const WIDTHS = { line: 2, thin: 1.1, wide: 5, dashed: 1.3 };
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

function axisOption({ name, least, most, scale }, isX) {
  const isOutside = (value) => scale === "whole" && (value <= least || value >= most);
  return {
    type: scale === "log" ? "log" : "value",
    name, min: least, max: most, nameLocation: "middle", nameGap: isX ? 22 : 30,
    splitNumber: 5,
    interval: scale === "percent" || most === 1 ? most / (most > 0.25 ? 2 : 1) : undefined,
    minInterval: scale === "whole" ? 1 : 0,
    nameTextStyle: { color: "#555" },
    axisLine: { onZero: false, show: isX },
    axisTick: { show: isX },
    splitLine: { show: !isX, lineStyle: { color: "#ececec" } },
    axisLabel: {
      color: "#555", hideOverlap: true,
      formatter: (value) => isOutside(value) ? "" : scale === "percent" ? `${Math.round(100 * value)}%` : compact.format(value),
    },
  };
}

function seriesOption(style, color) {
  const shared = { color, dimensions: ["x", "y"], silent: style !== "dots", clip: false };
  if (style === "dots") return { ...shared, type: "scatter", symbolSize: 11, itemStyle: { opacity: 1, borderColor: "#fff" } };
  if (style === "bars") return { ...shared, type: "bar", barGap: "-100%", barMaxWidth: 8, barMinWidth: 1 };
  const lineStyle = { width: WIDTHS[style], type: style === "dashed" ? "dashed" : "solid" };
  return { ...shared, type: "line", showSymbol: false, lineStyle, emphasis: { disabled: true } };
}

module.exports = {
  props: ["echarts", "panel"],
  watch: { panel: "draw" },
  mounted() {
    this.chart = this.echarts.init(this.$el);
    this.chart.on("click", ({ seriesIndex, dataIndex }) => this.$emit("pick", this.lines[seriesIndex].values[dataIndex]));
    this.observer = new ResizeObserver(() => this.chart.resize());
    this.observer.observe(this.$el);
    // On a phone most charts are scrolled out of sight, and need not be drawn.
    this.lookout = new IntersectionObserver((entries) => {
      this.isInSight = entries.at(-1).isIntersecting;
      this.draw(this.panel);
    });
    this.lookout.observe(this.$el);
  },
  beforeDestroy() {
    this.observer.disconnect();
    this.lookout.disconnect();
    this.chart.dispose();
  },
  methods: {
    draw({ series, x, y }) {
      if (!this.isInSight) return;
      this.lines = series.flatMap(({ x, y, colours, style, values }) => colours.map((colour, row) => {
        const data = new Float32Array(2 * x.length);
        x.forEach((value, at) => { data[2 * at] = value; data[2 * at + 1] = y[row * x.length + at]; });
        return { data, colour, style, values };
      }));
      const look = JSON.stringify([x, y, this.lines.map((line) => line.style + line.colour)]);
      if (look === this.look) return this.chart.setOption({ series: this.lines.map(({ data }) => ({ data })) });
      this.look = look;
      this.chart.setOption({
        animation: false,
        grid: { left: y.name ? 46 : 40, right: 16, top: 9, bottom: 38 },
        xAxis: axisOption(x, true),
        yAxis: axisOption(y, false),
        series: this.lines.map(({ data, style, colour }) => ({ ...seriesOption(style, colour), data })),
      }, true);
    },
  },
};
</script>

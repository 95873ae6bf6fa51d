// A world's seats on a circle, each with the sign of the restaurant where it ate.

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach((pair) => element.setAttribute(...pair));
  element.append(...children);
  return element;
}

/** Returns the picture, and a function that shows a round in it. `quality` gives an object's class. */
export function seatMap({ choices, links, seats }, restaurants, quality) {
  const at = (seat, radius) => [1.45 * Math.sin((2 * Math.PI * seat) / seats), -Math.cos((2 * Math.PI * seat) / seats)].map((x) => x * radius);
  const size = Math.min(20, 560 / seats);
  const lines = links.map(([one, other]) => {
    const [from, to] = [at(one, 98 - size / 2), at(other, 98 - size / 2)];
    const bend = from.map((x, axis) => (x + to[axis]) * 0.36);
    return svg("path", { d: `M${from} Q${bend} ${to}` });
  });
  const signs = choices[0].map((_, seat) => svg("text", { transform: `translate(${at(seat, 100)})`, "font-size": size }));
  const show = (round) => {
    const chosen = choices[round];
    signs.forEach((sign, seat) => (sign.textContent = restaurants[chosen[seat]][1]));
    links.forEach(([one, other], link) =>
      lines[link].setAttribute("class", chosen[one] === chosen[other] ? `together ${quality(chosen[one])}` : ""));
  };
  const label = "Where each seat ate. A thick line joins neighbours who ate together.";
  return [svg("svg", { viewBox: "-160 -114 320 228", class: "seats", role: "img", "aria-label": label }, ...lines, ...signs), show];
}

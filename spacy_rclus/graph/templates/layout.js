// Geometry. A layout has `positions`, from a node to its point, and for each fact an edge: an SVG `path`, and the
// `anchors` at which its label may be centered, the best first.
const NODE_RADIUS = 7;
const MIN_ROW_HEIGHT = 24;
const MAX_ROW_HEIGHT = 56;
const MIN_TWO_SIDED_WIDTH = 760;
const MAX_EDGE_LENGTH = 260;

// One entity between two columns of its neighbors, with a row for each fact. Null if the rows do not fit.
function computeFanLayout(entity, drawnFacts, width, height) {
  const factsByNeighbor = Map.groupBy(drawnFacts, ({ head, tail }) => (head === entity ? tail : head));
  const isTwoSided = width >= MIN_TWO_SIDED_WIDTH && factsByNeighbor.size > 1;
  const sides = (isTwoSided ? [1, -1] : [1]).map((direction) => ({ direction, groups: [], rowCount: 0 }));
  for (const group of factsByNeighbor) {
    const side = sides.reduce((a, b) => (b.rowCount < a.rowCount ? b : a));
    side.groups.push(group);
    side.rowCount += group[1].length;
  }
  const center = [isTwoSided ? width / 2 : 2 * NODE_RADIUS, height / 2 + 10];
  const radius = Math.min(0.64 * (width - center[0]), 340);
  const positions = new Map([[entity, center]]);
  const edges = new Map();
  for (const { direction, groups, rowCount } of sides) {
    const rowHeight = Math.min((height - 40) / rowCount, MAX_ROW_HEIGHT);
    if (rowHeight < MIN_ROW_HEIGHT) return null;
    const getX = (share) => center[0] + direction * share * radius;
    let y = center[1] - (rowHeight * (rowCount - 1)) / 2;
    for (const [neighbor, group] of groups) {
      const end = [getX(1), y + (rowHeight * (group.length - 1)) / 2];
      positions.set(neighbor, end);
      for (const fact of group) {
        const controls = [[getX(0.2), center[1]], [getX(0.1), y], [getX(0.3), y], [getX(0.85), y], [getX(0.92), y]];
        const points = [center, ...controls, [getX(0.94), (y + end[1]) / 2], end];
        // The two curves are joined by a horizontal line, on which the label is.
        const [a, b, c, d, e, f, g, h] = fact.head === entity ? points : points.reverse();
        edges.set(fact, { path: `M${a}C${b} ${c} ${d}L${e}C${f} ${g} ${h}`, anchors: [[getX(0.58), y - 9]] });
        y += rowHeight;
      }
    }
  }
  const labelWidths = { edge: 0.62 * radius, node: width - center[0] - radius - 3 * NODE_RADIUS };
  return { positions, edges, labelWidths, center: entity };
}

// A force-directed layout, deterministic because the initial positions are fixed.
function computeForceLayout(drawnFacts, width, height) {
  const drawnNodes = [...new Set(drawnFacts.flatMap((fact) => [fact.head, fact.tail]))];
  const getInitialPoint = (share) => [Math.cos(2 * Math.PI * share), Math.sin(2 * Math.PI * share)];
  const positions = new Map(drawnNodes.map((node, i) => [node, getInitialPoint(i / drawnNodes.length + 0.02)]));
  for (let temperature = 0.4; temperature > 0.002; temperature *= 0.98) {
    for (const [node, point] of positions) {
      const force = point.map((value) => -0.6 * value);
      const addForce = (other, strength) =>
        force.forEach((_, axis) => (force[axis] += strength * (other[axis] - point[axis])));
      const getDistance = (other) => Math.hypot(other[0] - point[0], other[1] - point[1]) + 0.01;
      for (const other of positions.values()) addForce(other, -0.4 / getDistance(other) ** 3);
      for (const { head, tail } of drawnFacts) {
        const other = positions.get(head === node ? tail : tail === node ? head : null);
        if (other) addForce(other, 3 * (1 - 1.1 / getDistance(other)));
      }
      const step = temperature / Math.max(Math.hypot(...force), 1);
      force.forEach((value, axis) => (point[axis] += step * value));
    }
  }
  const margins = [Math.min(100, width / 5), 35];
  [width, height].forEach((size, axis) => {
    const values = [...positions.values()].map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const scale = Math.min((size - 2 * margins[axis]) / (high - low), MAX_EDGE_LENGTH);
    for (const point of positions.values()) point[axis] = size / 2 + (point[axis] - (low + high) / 2) * scale;
  });
  const labelWidths = { edge: 2 * margins[0], node: 2 * margins[0] };
  return { positions, edges: routeEdges(drawnFacts, positions), labelWidths };
}

// Edges between the same two nodes curve to alternating sides.
function routeEdges(drawnFacts, positions) {
  const edgeCounts = new Map();
  const routeEdge = (fact) => {
    const [start, end] = [positions.get(fact.head), positions.get(fact.tail)];
    const endpoints = [start, end].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    const index = edgeCounts.get(String(endpoints)) ?? 0;
    edgeCounts.set(String(endpoints), index + 1);
    const [[x1, y1], [x2, y2]] = endpoints;
    const curvature = (Math.ceil(index / 2) * (index % 2 ? 48 : -48)) / Math.hypot(x2 - x1, y2 - y1);
    const control = [(x1 + x2) / 2 + curvature * (y2 - y1), (y1 + y2) / 2 - curvature * (x2 - x1)];
    const getPoint = (t) => start.map((_, i) => (1 - t) ** 2 * start[i] + 2 * t * (1 - t) * control[i] + t * t * end[i]);
    return [fact, { path: `M${start}Q${control} ${end}`, anchors: [0.5, 0.4, 0.6, 0.3, 0.7].map(getPoint) }];
  };
  return new Map(drawnFacts.map(routeEdge));
}

// Returns a function that reserves a box at the first anchor where it is inside the drawing and overlaps no node
// and no earlier box. That function returns the anchor, or undefined.
function createLabelAllocator(positions, width, height) {
  const boxes = [...positions.values()].map((center) => ({ center, size: [2 * NODE_RADIUS, 2 * NODE_RADIUS] }));
  const isInside = (center, size) =>
    [width, height].every((limit, i) => center[i] >= size[i] / 2 && center[i] + size[i] / 2 <= limit);
  const overlapsBox = (center, size, box) =>
    [0, 1].every((i) => Math.abs(center[i] - box.center[i]) < (size[i] + box.size[i]) / 2);
  return (anchors, size) => {
    const center = anchors.find((c) => isInside(c, size) && !boxes.some((box) => overlapsBox(c, size, box)));
    if (center) boxes.push({ center, size });
    return center;
  };
}

// In a fan, a neighbor's label is on its outer side. Otherwise, the side with fewer edges is preferred.
function listNodeAnchors(node, { positions, edges, center }, [labelWidth, labelHeight]) {
  const [x, y] = positions.get(node);
  const [dx, dy] = [labelWidth / 2 + NODE_RADIUS + 3, labelHeight / 2 + NODE_RADIUS + 1];
  if (center && node !== center) return [[x + Math.sign(x - positions.get(center)[0]) * dx, y]];
  const neighbors = [...edges.keys()].flatMap(({ head, tail }) => (head === node ? [tail] : tail === node ? [head] : []));
  const sign = neighbors.reduce((sum, other) => sum + positions.get(other)[1] - y, 0) < 0 ? 1 : -1;
  const anchors = [[x, y + sign * dy], [x, y - sign * dy], [x + dx, y], [x - dx, y]];
  // Above all rows, where the label of a fan's center always fits.
  const top = [Math.max(x, labelWidth / 2), Math.min(...[...positions.values()].map((p) => p[1])) - 30];
  return center ? [...anchors.slice(0, 2), top, [top[0], labelHeight / 2]] : anchors;
}

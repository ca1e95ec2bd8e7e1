// A query's final plan as a graph. Rows flow upwards, along edges that are thicker where there are more.

const NODE = { width: 236, height: 44, across: 252, down: 66 };

/** The operators that do work, as a tree. Wrappers pass on to their child what they measured. */
function planNodes(operators) {
  const byId = new Map();
  const nodes = [];
  for (const operator of operators) {
    const above = byId.get(operator.parent_id);
    const wraps = above?.folded ? above : null;
    const node = { ...operator, children: [], parent: wraps ? wraps.parent : above };
    node.fused = operator.name.startsWith("WholeStageCodegen");
    node.folded = operator.wrapper || node.fused;
    node.fused_ms = wraps?.fused ? wraps.time_ms : null;
    node.stage_task_ms ??= wraps?.stage_task_ms;
    node.stage_id ??= wraps?.stage_task_ms != null ? wraps.stage_id : null;
    byId.set(operator.id, node);
    if (node.folded) continue;
    node.level = node.parent ? node.parent.level + 1 : 0;
    node.parent?.children.push(node);
    nodes.push(node);
  }
  return nodes;
}

/** A chain follows the hot child, or else the first, and keeps one column: the nearest that is free beside its parent. */
function placeNodes(nodes) {
  const taken = [];
  for (const head of nodes) {
    if (head.column != null) continue;
    const chain = [];
    for (let node = head; node; node = node.children.find((child) => child.hot) ?? node.children[0]) chain.push(node);
    let column = head.parent ? head.parent.column + 1 : 0;
    while (taken[column]?.has(head.level - 1) || chain.some((node) => taken[column]?.has(node.level))) column++;
    taken[column] ??= new Set();
    taken[column].add(head.level - 1);
    for (const node of chain) {
      node.column = column;
      taken[column].add(node.level);
    }
  }
  for (const node of nodes) [node.x, node.y] = [16 + node.column * NODE.across, 16 + node.level * NODE.down];
  for (const node of [...nodes].reverse()) node.flow = node.rows ?? (node.children.length === 1 ? node.children[0].flow : null);
  return { width: 16 + taken.length * NODE.across, height: 32 + NODE.height + greatest(nodes, (node) => node.level) * NODE.down };
}

const nodeTime = (node) => node.time_ms ?? node.fused_ms;

function planEdge(node) {
  const [x1, y1, x2, y2] = [node.x + NODE.width / 2, node.y, node.parent.x + NODE.width / 2, node.parent.y + NODE.height];
  const turn = y2 + 6 + 5 * (node.parent.column % 3); // so that the edges of two parents do not merge
  return svg("path", {
    class: `edge${node.hot ? " hot" : ""}`,
    d: `M${x1} ${y1}V${turn}H${x2}V${y2}`,
    "stroke-width": 1 + Math.log10(1 + Math.max(0, node.flow ?? 0)) / 2,
    "stroke-linejoin": "round",
  });
}

function planBox(node, longest, choose) {
  const figures = joined(" · ", node.rows != null && `${compact(node.rows)} ${node.rows === 1 ? "row" : "rows"}`,
    node.bytes > 0 && size(node.bytes), node.time_ms == null && node.fused_ms != null ? `${duration(node.fused_ms)} fused` : duration(node.time_ms));
  const stage = node.stage_task_ms != null && `stage ${node.stage_id}`;
  const element = svg("g", {
    class: node.hot ? "hot" : null,
    transform: `translate(${node.x} ${node.y})`,
    ...described([node.name, figures, node.hot && "On the hot path"], () => choose(node)),
  },
  box("box", 0, 0, NODE.width, NODE.height, { rx: 6 }),
  nodeTime(node) > 0 && box("wash orange", 1, 1, ((NODE.width - 2) * nodeTime(node)) / longest, NODE.height - 2, { rx: 5 }),
  label(10, 18, clipped(node.name.replace(/^Execute /, ""), stage ? 20 : 29), "start", "strong"),
  stage && label(NODE.width - 8, 18, stage, "end"),
  label(10, 35, figures || clipped(node.detail?.replace(node.name, "").trim(), 34)));
  node.element = element;
  return element;
}

function metricText({ type, total }) {
  if (type === "size") return size(total);
  return /timing/i.test(type) ? duration(total) : count(total);
}

function operatorPanel(node) {
  const stage = node.stage_id != null && findStage(node.stage_id);
  const metrics = Object.entries(node.metrics ?? {}).filter(([, metric]) => metric.total > 0 && metric.type !== "average");
  return [
    html("h3", null, node.name),
    node.detail && html("pre", { tabindex: 0 }, node.detail),
    facts([
      ["Runs in", stage && action(stageName(stage), () => showStage(stage))],
      ["task time of the stage", duration(node.stage_task_ms)],
      ["time of the operators fused with it", duration(node.fused_ms)],
      ...metrics.map(([name, metric]) => [name, metricText(metric)]),
    ]),
  ];
}

function planView(query) {
  const nodes = planNodes(query.operators);
  if (!nodes.length) return empty("The log holds no plan for this query.");
  const { width, height } = placeNodes(nodes);
  const panel = html("div", { class: "stack on-screen", "aria-live": "polite" });
  const choose = (chosen) => {
    for (const node of nodes) node.element.classList.toggle("chosen", node === chosen);
    setChildren(panel, operatorPanel(chosen));
  };
  const longest = greatest(nodes, nodeTime);
  const edges = nodes.filter((node) => node.parent).sort((a, b) => a.hot - b.hot).map(planEdge);
  const frame = html("div", { class: "plan", keydown: moveInDrawing },
    drawing(`Plan of query ${query.execution_id}`, width, height, edges, nodes.map((node) => planBox(node, longest, choose))));
  const hottest = nodes.find((node) => nodeTime(node) === longest) ?? nodes[0];
  choose(hottest);
  let whole = false;
  const focusOnHottest = () => frame.scrollTo(hottest.x + (NODE.width - frame.clientWidth) / 2, hottest.y + NODE.down * 3 - frame.clientHeight);
  const fit = (event) => {
    whole = !whole;
    frame.firstChild.style.cssText = whole ? "max-width:100%;max-height:750px;height:auto" : "";
    event.target.textContent = whole ? "Actual size" : "Fit the whole plan";
    focusOnHottest();
  };
  requestAnimationFrame(focusOnHottest);
  return stack(
    html("div", { class: "title" },
      meta(`Query ${query.execution_id}`, query.call_site, duration(query.duration_ms), counted(query.tasks, "task"),
        leftOut(query.operators, query.operator_count, "operators with the most time under them")),
      html("div", { class: "controls aside" }, html("button", { click: fit }, "Fit the whole plan"))),
    html("div", { class: "plan-view" }, frame, panel));
}

const queryPicker = html("select", { id: "query" });

function showQuery(id) {
  queryPicker.value = id;
  queryPicker.dispatchEvent(new Event("change"));
  document.getElementById("plan").scrollIntoView();
  queryPicker.focus({ preventScroll: true });
}

function queryLink(id) {
  if (id == null) return null;
  return report.plans.some((query) => query.execution_id === id) ? action(`query ${id}`, () => showQuery(id)) : `query ${id}`;
}

function planSection() {
  const { plans } = report;
  if (!plans.length) return null;
  const view = html("div", null, planView(plans[0]));
  fill(queryPicker, { change: () => setChildren(view, planView(plans[queryPicker.selectedIndex])) },
    plans.map((query) => html("option", { value: query.execution_id },
      joined(" · ", `Query ${query.execution_id}`, duration(query.duration_ms), clipped(query.description, 70)))));
  const lede = joined(" ",
    "The plan as it finally ran. Rows flow upwards; the orange path holds the most task time, and a box fills with its own time. Operators that Spark fused into one loop share the time shown on the highest.",
    leftOut(plans, report.totals.executions, "longest queries"));
  return section("plan", "Plan", "Query plan", lede,
    card(html("div", { class: "controls" }, html("label", { for: "query" }, "Show"), queryPicker), view));
}

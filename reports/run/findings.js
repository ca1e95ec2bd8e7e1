// What went wrong: errors, findings with their fixes, and how the run differs from the job's usual ones.

const FINDINGS_UNFOLDED = 6;

const findingId = (finding) => `finding-${report.findings.indexOf(finding) + 1}`;
const findingLink = (finding) => link(findingId(finding), finding.rule);
const findingsByStage = groupBy(report.findings.filter((finding) => !finding.waiver), (finding) => finding.stage_id);
const findingsOfStage = (stage) => findingsByStage.get(stage.stage_id) ?? [];

function stageLink(id) {
  const stage = id != null && findStage(id);
  return stage ? action(`stage ${id}`, () => showStage(stage)) : id != null && `stage ${id}`;
}

function errorsSection() {
  const { errors } = explain;
  const errorCard = (error, index) => findingCard(
    { severity: error.fatal ? "error" : "warning", badge: error.fatal ? "root error" : "other error", message: error.headline },
    meta(error.tasks > 0 && counted(error.tasks, "task"), error.jobs > 0 && counted(error.jobs, "job"),
      error.stages.slice(0, 8).map(stageLink), queryLink(error.execution_id), error.call_site),
    error.text !== error.headline && html("details", { open: index === 0 && error.fatal > 0 && "" },
      html("summary", null, "The whole error"), html("pre", { class: "trace", tabindex: 0 }, error.text)));
  return errors.length > 0 &&
    section("errors", "Errors", "Errors", "Repeats of one error are grouped.", errors.map(errorCard));
}

function runFinding(finding) {
  const wins = finding.evidence.recoverable_ms;
  const saving = wins > 0 && `wins ${finding.evidence.at_most ? "at most" : "about"} ${duration(wins)}`;
  const plan = report.plans.find((query) => query.execution_id === finding.execution_id);
  const operator = plan?.operators.find((one) => one.id === finding.operator_id);
  return findingCard(
    { ...finding, id: findingId(finding), aside: saving && toned("good", saving) },
    meta(stageLink(finding.stage_id), queryLink(finding.execution_id), operator?.name, finding.call_site, finding.basis,
      finding.occurrences > 1 && counted(finding.occurrences, "time")),
    findingFacts(finding));
}

function findingsSection() {
  const cards = report.findings.map(runFinding);
  const rest = cards.slice(FINDINGS_UNFOLDED);
  const unchecked = [...report.not_checked, ...report.problems.map((problem) => problem.message)];
  return section("findings", "Findings", "Findings", cards.length > 1 && "Worst first: harm to data, then the time that a fix would win.",
    cards.length ? cards.slice(0, FINDINGS_UNFOLDED) : empty("No rule found anything in this run."),
    rest.length > 0 && folded(`${count(rest.length)} more`, rest),
    report.findings_left_out > 0 && empty(`${count(report.findings_left_out)} more are left out; sparkwright check lists them all.`),
    unchecked.length > 0 && folded(`Not checked: ${count(unchecked.length)}`, card(unchecked.map((line) => html("p", { class: "meta" }, line)))));
}

function usualSection() {
  const { usual } = explain;
  if (!usual) return null;
  const figure = (value, { unit }) => ({ ms: duration, bytes: size, count })[unit](value);
  const measures = usual.measures.filter((one) => one.unusual || one.name === "duration");
  const lede = joined(" ", `Against the median of ${counted(usual.runs, "earlier run")} of ${run.workload}.`,
    !measures.some((one) => one.unusual) && "No figure stands out.");
  return section("usual", "History", "Against the usual run", lede, card(
    table("This run against the usual one", measures, [
      textColumn("Figure", (one) => capital(one.name), null),
      numberColumn("Usual", (one) => one.usual, figure),
      numberColumn("This run", (one) => one.now, figure),
      numberColumn("Change", (one) => one.now / one.usual, (_, one) => change(one.now, one.usual)),
    ], { limit: 20 }),
    facts([
      ["New in this run", usual.new_causes.join(", ")],
      ...usual.changed_settings.map(({ key, before, now }) => ["Setting", code(`${key}: ${before ?? "not set"} → ${now ?? "not set"}`)]),
    ])));
}

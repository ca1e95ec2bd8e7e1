"""Each figure of the weekly report, against sums over the logs' own events.

Berlin's clocks go forward on the Sunday of 2026-W13, which so has 167 hours.
"""

import csv
import io
import json
import re
from collections import defaultdict
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from history import figures_of, recorded, rerun, write_logs
from logs import databricks, write
from pytest import approx
from support import FIXTURES, query, sparkwright

BERLIN = ZoneInfo("Europe/Berlin")
MONDAY = datetime(2026, 3, 23, tzinfo=BERLIN)
PRICE = 250
W13 = ("--week", "2026-W13", "--tz", "Europe/Berlin")


def day(number, hours=3):
    """By the clock on the wall; day 0 is the Monday of W13."""
    return MONDAY + timedelta(days=number, hours=hours)


def close(value):
    return approx(value, abs=2e-6)


def weekly(*args):
    return json.loads(sparkwright("weekly", "--format", "json", *args).stdout)


def fleet_logs():
    refresh, skewed = recorded("full-refresh"), recorded("slow-skew")
    scattered, batch = recorded("scattered-write"), recorded("append-rerun")

    def team(name):
        return {"user": f"{name}_etl", "settings": {"spark.yarn.queue": name, "spark.team": name.upper()}}

    edges = [day(number, 0) + timedelta(milliseconds=ms) for number in (-7, 0, 7) for ms in (-1, 0)]
    return [
        *(rerun(refresh, f"edge_{'abcdef'[n]}", at, stretch=10 + n, **team("ads")) for n, at in enumerate(edges)),
        *(
            rerun(refresh, "slowed", day(n), stretch=(300 if n > 0 else 100) + n, **team("risk"))
            for n in (-15, -8, -2, 1, 3, 5)
        ),
        *(rerun(refresh, "steady", day(n), stretch=100 + n, **team("risk")) for n in (-15, -8, -2, 6)),
        *(rerun(skewed, "still_skewed", day(n), **team("ads")) for n in (-3, 2, 4)),
        rerun(skewed, "cured", day(-3)),
        rerun(recorded("slow-nothing-wrong"), "cured", day(2)),
        rerun(skewed, "retired", day(-3)),
        rerun(scattered, "scattered", day(3), **team("sales")),
        *(rerun(batch, "doubled", day(n), **team("sales")) for n in (-1, 0)),
        *(rerun(recorded("one-day-overwrite", n), "lost", day(n + 1), **team("sales")) for n in (0, 1)),
        *(rerun(recorded("failed-overwrite", n), "broken", day(n + 4), **team("ads")) for n in (0, 1)),
    ]


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    """The store, and the figures of its runs."""
    folder, logs = tmp_path_factory.mktemp("fleet"), fleet_logs()
    sparkwright("ingest", "--db", folder / "spark.db", write_logs(folder / "logs", logs))
    return folder / "spark.db", [figures_of(log) for log in logs]


@pytest.fixture(scope="module")
def week(fleet):
    return weekly("--db", fleet[0], *W13, "--price", PRICE)


def between(runs, first, end):
    return [run for run in runs if first.timestamp() * 1000 <= run.start < end.timestamp() * 1000]


def of_week(runs, offset=0):
    return between(runs, day(7 * offset, 0), day(7 * offset + 7, 0))


def use_of(runs):
    used, wasted = sum(run.core_hours for run in runs), sum(run.wasted_core_hours for run in runs)
    return {
        "runs": len(runs),
        "failed_runs": sum(run.failed for run in runs),
        "core_hours": close(used),
        "wasted_core_hours": close(wasted),
        "cost": approx(used * PRICE, abs=1e-3),
    }


def subset(row, expected):
    return {key: row[key] for key in expected}


def test_the_week_runs_from_midnight_to_midnight_across_the_change_of_clocks(week):
    period = week["period"]
    assert (period["start"], period["end"]) == ("2026-03-23 00:00 CET", "2026-03-30 00:00 CEST")
    assert period["ended_at"] - period["started_at"] == 167 * 3_600_000
    assert sorted(row["workload"] for row in week["workloads"] if "edge" in row["workload"]) == ["edge_d", "edge_e"]


def test_the_summary(fleet, week):
    now, before = of_week(fleet[1]), use_of(of_week(fleet[1], -1))
    expected = use_of(now) | {f"{key}_before": before[key] for key in ("runs", "failed_runs", "core_hours")}
    expected |= {
        "workloads": len({run.name for run in now}),
        "logs_read": len(now),
        "logs_incomplete": 0,
        "logs_skipped": 0,
    }
    expected |= {"wasted_cost": approx(PRICE * sum(run.wasted_core_hours for run in now), abs=1e-3)}
    expected |= {"targets_harmed": 3, "targets_listed": 5, "regressions": 1}
    expected |= {"writes": sum(run.files > 0 or run.failed for run in now), "writes_unjudged": 0}
    for status in ("new", "lasting", "fixed", "unconfirmed"):
        expected[f"findings_{status}"] = sum(row["status"] == status for row in week["findings"])
    verdict = week["summary"]["verdict"]
    assert week["summary"] == expected | {"verdict": verdict}
    assert verdict.startswith("Data was lost or doubled in 3 targets. 2 targets are at risk.")
    assert verdict.endswith(f"1 job got slower. 1 of {len(now)} runs failed.")


@pytest.mark.parametrize(("column", "attribute"), [("workload", "name"), ("owner", "user"), ("queue", "queue")])
def test_use_by_workload_owner_and_queue(fleet, week, column, attribute):
    rows = week[f"{column}s"]
    assert {row[column] for row in rows} == {getattr(run, attribute) for run in of_week(fleet[1])}
    assert [row["core_hours"] for row in rows] == sorted((row["core_hours"] for row in rows), reverse=True)
    for row in rows:
        own = [run for run in fleet[1] if getattr(run, attribute) == row[column]]
        before = of_week(own, -1)
        expected = use_of(of_week(own)) | {"core_hours_before": use_of(before)["core_hours"] if before else None}
        assert subset(row, expected) == expected
        assert row["wasted_cost"] == approx(row["wasted_core_hours"] * PRICE, abs=1e-3)


def test_the_largest_wasters(fleet, week):
    wasted = defaultdict(float)
    for run in of_week(fleet[1]):
        wasted[run.name] += run.wasted_core_hours
    expected = [(name, close(wasted[name])) for name in sorted(wasted, key=wasted.get, reverse=True)[:10]]
    assert [(row["workload"], row["wasted_core_hours"]) for row in week["wasters"]] == expected


def test_damage_is_what_was_counted_in_the_data(week):
    assert [
        (row["target"], row["harm"], row["partitions_lost"], row["duplicate_rows"], row["writes"])
        for row in week["damage"]
    ] == [
        ("/broken/orders", "lost", 30, None, 1),
        ("/lost/orders", "lost", 29, None, 1),
        ("/doubled/orders", "doubled", None, 200, 1),
        ("/edge_d/orders", "at risk", None, None, 1),
        ("/edge_e/orders", "at risk", None, None, 1),
    ]
    assert [row["owner"] for row in week["damage"]] == ["ads_etl", "sales_etl", "sales_etl", "ads_etl", "ads_etl"]


def stored_findings(fleet, offset):
    """The findings of the runs of a week, by what makes them the same."""
    starts = {run.start for run in of_week(fleet[1], offset)}
    groups = defaultdict(list)
    sql = "SELECT f.*, format_target(target) AS label, started_at FROM findings f JOIN runs USING (run_id)"
    for row in query(sql, "--db", fleet[0]):
        if row["started_at"] in starts:
            groups[row["rule"], row["workload"], row["label"]].append(row)
    return groups


def test_findings_are_new_lasting_fixed_or_unconfirmed(fleet, week):
    skew = {row["workload"]: row["status"] for row in week["findings"] if row["rule"] == "task-skew"}
    assert skew == {"still_skewed": "lasting", "cured": "fixed", "retired": "unconfirmed"}
    now, before = stored_findings(fleet, 0), stored_findings(fleet, -1)
    listed = {(row["rule"], row["workload"], row["target"]): row for row in week["findings"]}
    assert set(listed) >= {*now, *before}
    for key, row in listed.items():
        if row["rule"] in ("unguarded-append", "ungathered-write"):
            continue  # Stored for the latest write alone.
        assert (row["status"] == "new") == (key not in before)
        assert [row["runs"], row["runs_before"]] == [
            len({one["run_id"] for one in side.get(key, [])}) for side in (now, before)
        ]
        wins = [json.loads(one["evidence"]).get("recoverable_ms", 0) for one in now.get(key, [])]
        assert (row["recoverable_ms"] or 0) == sum(wins)


def test_damage_is_not_fixed_until_it_is_made_good(tmp_path):
    logs = [rerun(recorded("append-rerun"), "load", day(n)) for n in (-3, -2)]
    logs += [rerun(recorded("failed-overwrite", index), "refresh", day(n)) for index, n in ((0, -3), (1, -2), (0, 1))]
    findings = weekly(write_logs(tmp_path, [*logs, rerun(recorded("append-next-day"), "load", day(1))]), *W13)[
        "findings"
    ]
    status = {row["rule"]: row["status"] for row in findings}
    assert (status["append-retry"], status["failed-overwrite"]) == ("unconfirmed", "fixed")


def statuses(rule, *arguments):
    return [(row["workload"], row["status"]) for row in weekly(*arguments)["findings"] if row["rule"] == rule]


def test_a_note_on_a_jobs_latest_write_lasts_through_the_weeks_of_its_earlier_ones(tmp_path):
    log = recorded("append-next-day")
    logs = [rerun(log.replace("2026-01-04", f"2026-02-{n + 10}"), "load", day(n)) for n in (-3, 2, 7)]
    write_logs(tmp_path, logs)
    assert statuses("unguarded-append", tmp_path, "--week", "2026-W12") == [("load", "new")]
    assert statuses("unguarded-append", tmp_path, *W13) == [("load", "lasting")]


def test_a_finding_lasts_through_dated_folders_and_weeks_without_a_run(tmp_path):
    log = recorded("scattered-write")
    logs = [rerun(log, "dated", day(n)).replace("/dated/", f"/dated/{day(n):%Y%m%d}/") for n in (-3, 1, 2)]
    logs += [rerun(log, "monthly", day(n)) for n in (-28, 2)]
    logs += [rerun(one, "relapsed", day(n)) for one, n in ((log, -28), (recorded("gathered-write"), -14), (log, 2))]
    found = sorted(statuses("file-blowup", write_logs(tmp_path, logs), *W13))
    assert found == [("dated", "lasting"), ("monthly", "lasting"), ("relapsed", "new")]


def test_only_a_good_write_to_its_target_shows_a_write_fault_to_be_fixed(tmp_path):
    logs = [rerun(recorded("scattered-write"), name, day(-3)) for name in ("same", "other")]
    logs += [rerun(recorded("gathered-write"), name, day(2)) for name in ("same", "other")]
    logs[-1] = logs[-1].replace("/other/orders", "/other/returns")
    found = sorted(statuses("file-blowup", write_logs(tmp_path, logs), *W13))
    assert found == [("other", "unconfirmed"), ("same", "fixed")]


def test_a_finding_that_a_graver_one_replaces_is_not_fixed(tmp_path):
    for name, header, since in (("mild", "", day(-7)), ("grave", "supersedes: [mild]", day(0))):
        (tmp_path / "rules" / name).mkdir(parents=True)
        (tmp_path / "rules" / name / "rule.sql").write_text(
            f"/*\nsummary: Any run\nscope: run\n{header}\n*/\n"
            "SELECT run, 'note' AS severity, 'observed' AS basis, 'it ran' AS message "
            f"FROM judged_run JOIN run ON id = judged_run.run WHERE started_at >= {since.timestamp() * 1000}"
        )
    logs = write_logs(tmp_path / "logs", [rerun(recorded("full-refresh"), "load", day(n)) for n in (-3, 2)])
    arguments = (logs, "--rules", tmp_path / "rules")
    assert statuses("mild", *arguments, "--week", "2026-W12") == [("load", "new")]
    assert statuses("grave", *arguments, *W13) == [("load", "new")]
    assert statuses("mild", *arguments, *W13) == []


def test_a_run_that_is_still_going_does_not_fail_the_cron_line(tmp_path):
    log = rerun(recorded("full-refresh"), "job", day(1))
    (tmp_path / "app.inprogress").write_text(log[: len(log) * 3 // 4])
    result = sparkwright("weekly", "--format", "json", *W13, tmp_path, exits=[0])
    assert json.loads(result.stdout)["summary"]["logs_incomplete"] == 1


def test_a_regression_is_of_medians_and_has_the_cause_that_compare_gives(fleet, week):
    (row,) = week["regressions"]
    runs = [run for run in fleet[1] if run.name == "slowed"]
    lengths = [run.end - run.start for run in runs]
    assert (row["workload"], row["usual_ms"], row["duration_ms"]) == ("slowed", lengths[1], lengths[4])
    assert (row["usual_runs"], row["runs"], row["change"]) == (3, 3, approx(lengths[4] / lengths[1] - 1, abs=1e-4))
    assert row["history"] == [[run.start, run.end - run.start] for run in runs]
    compared = sparkwright("compare", "--db", fleet[0], row["usual_run_id"], row["run_id"]).stdout
    assert f"likely cause: {row['likely_cause']}\n" in compared


def test_failures(fleet, week):
    (failed,) = [run for run in fleet[1] if run.failed]
    (row,) = week["failures"]
    expected = {"workload": "broken", "failed_runs": 1, "runs": 2, "core_hours": close(failed.core_hours)}
    assert subset(row, expected) == expected
    assert row["time"] == "2026-03-28 03:00 CET"
    assert row["latest_error"] in recorded("failed-overwrite")


def test_small_files_are_counted_net_of_those_replaced(fleet, week):
    (scattered,) = [run for run in fleet[1] if run.name == "scattered"]
    rows = {row["target"]: row for row in week["small_files"]}
    expected = dict.fromkeys(["files_added", "files_held", "files_written"], scattered.files)
    assert subset(rows["/scattered/orders"], expected) == expected
    assert rows["/scattered/orders"]["average_bytes"] == scattered.bytes // scattered.files
    assert not {"/slowed/orders", "/steady/orders", "/lost/orders", "/broken/orders"} & set(rows)


def test_an_overwrite_after_a_write_of_unknown_outcome_adds_no_small_files(tmp_path):
    whole, cut, again = (rerun(recorded("scattered-write"), "load", day(n)) for n in (-3, 1, 2))
    logs = write_logs(tmp_path, [whole, cut[: cut.rindex('{"Event":"SparkListenerTaskEnd"')], again])
    assert weekly(logs, *W13)["small_files"] == []


def test_a_target_that_two_rules_find_harmed_counts_once():
    logs = [FIXTURES / "jdbc" / name / "logs" for name in ("self-overwrite", "task-retry-without-transactions")]
    report = weekly(*logs, "--since", "2020-01-01", "--until", "2040-01-01")
    assert {"self-overwrite", "task-retry-duplicates"} <= {row["rule"] for row in report["findings"]}
    assert report["summary"]["targets_listed"] == 1


def test_tables_of_one_name_are_told_apart(tmp_path):
    log = recorded("save-as-table-ignores-dynamic").replace("/data/warehouse", "/data/lake")
    logs = [rerun(log, name, day(n)) for n, name in enumerate(["east", "west"])]
    targets = [row["target"] for row in weekly(write_logs(tmp_path, logs), *W13)["damage"]]
    assert targets == ["default.facts (/east/facts)", "default.facts (/west/facts)"]


def test_the_trend(fleet, week):
    assert [row["week"] for row in week["trend"]] == ["2026-W10", "2026-W11", "2026-W12", "2026-W13"]
    held = defaultdict(int)
    for offset, row in enumerate(week["trend"], -3):
        runs = of_week(fleet[1], offset)
        worst = [
            min(one["severity"].replace("note", "z") for one in group)
            for group in stored_findings(fleet, offset).values()
        ]
        earlier = dict(held)
        for run in sorted(runs, key=lambda run: run.start):
            held[run.name] = run.files + (held[run.name] if run.name == "doubled" else 0)
        added = sum(max(files - earlier.get(name, 0), 0) for name, files in held.items())
        expected = use_of(runs) | {
            "errors": worst.count("error"),
            "warnings": worst.count("warning"),
            "small_files_added": added,
        }
        assert subset(row, expected) == expected


@pytest.mark.parametrize("zone", ["UTC", "America/Santiago", "Pacific/Auckland"])
def test_the_week_follows_the_zone(fleet, zone):
    first = datetime(2026, 3, 23, tzinfo=ZoneInfo(zone))
    expected = use_of(between(fleet[1], first, first + timedelta(days=7)))
    assert (
        subset(weekly("--db", fleet[0], "--week", "2026-W13", "--tz", zone, "--price", PRICE)["summary"], expected)
        == expected
    )


def test_a_period_of_any_length_is_set_against_one_as_long(fleet):
    summary = weekly("--db", fleet[0], "--since", "2026-03-24", "--until", "2026-03-27", "--tz", "Europe/Berlin")[
        "summary"
    ]
    assert summary["runs"] == len(between(fleet[1], day(1, 0), day(4, 0)))
    assert summary["runs_before"] == len(between(fleet[1], day(-2, 0), day(1, 0)))
    assert summary["cost"] is None


def test_the_trend_of_a_period_that_is_open_to_today_ends_with_its_last_run(fleet):
    assert weekly("--db", fleet[0], "--since", "2026-03-01", "--tz", "Europe/Berlin")["trend"][-1]["week"] == "2026-W14"


def test_a_run_of_several_days_is_shared_between_its_weeks_when_the_clocks_go_back(tmp_path):
    log = rerun(recorded("slow-skew"), "stream", datetime(2026, 10, 24, tzinfo=BERLIN), stretch=15_000)
    run, logs = figures_of(log), write_logs(tmp_path, [log])
    first, second = (
        weekly(logs, "--week", f"2026-W{number}", "--tz", "Europe/Berlin")["summary"] for number in (43, 44)
    )
    assert first["core_hours"] == close(run.core_hours * 49 * 3_600_000 / (run.end - run.start))
    assert first["core_hours"] + second["core_hours"] == close(run.core_hours)


def test_the_default_is_the_last_full_week(tmp_path):
    today = datetime.now(timezone.utc)
    logs = [rerun(recorded("full-refresh"), f"age_{weeks}", today - timedelta(weeks=weeks)) for weeks in range(3)]
    assert [row["workload"] for row in weekly(write_logs(tmp_path, logs))["workloads"]] == ["age_1"]


def test_an_empty_week_names_those_with_runs(fleet):
    message = sparkwright("weekly", "--db", fleet[0], "--week", "2020-W53", "--tz", "Europe/Berlin", exits=[2]).stderr
    count = len(of_week(fleet[1]))
    assert f"2020-W53 holds no run; the latest weeks with runs are 2026-W14 (1 run), 2026-W13 ({count} runs)" in message


def test_settings_group_workloads_and_name_owners_and_price(fleet, tmp_path):
    settings = tmp_path / "sparkwright.yml"
    settings.write_text(
        "timezone: Europe/Berlin\nprice-per-core-hour: 250\ncurrency: EUR\nowner-property: spark.team\n"
        "workloads:\n  - pattern: ^(edge)_\n  - {pattern: '^s(lowed|teady)$', name: refreshes}\n"
        "waivers:\n  - {rule: static-overwrite, job: lost, reason: meant}\n"
    )
    report = weekly("--db", fleet[0], "--week", "2026-W13", "--config", settings)
    rows = {row["workload"]: row for row in report["workloads"]}
    for workload, pattern in (("edge", "edge_."), ("refreshes", "slowed|steady")):
        expected = use_of([run for run in of_week(fleet[1]) if re.fullmatch(pattern, run.name)])
        assert subset(rows[workload], expected) == expected
    assert {row["owner"] for row in report["owners"]} == {"ADS", "RISK", "SALES", "etl"}
    assert report["period"]["currency"] == "EUR"
    assert "/lost/orders" not in [row["target"] for row in report["damage"]]
    settings.write_text("workload-property: spark.team\n")
    report = weekly("--db", fleet[0], *W13, "--config", settings)
    assert {row["workload"] for row in report["workloads"]} == {"ADS", "RISK", "SALES", "cured"}


def test_a_shared_databricks_cluster_is_split_by_task_time(tmp_path):
    log = rerun(recorded("append-retry-in-app"), "Databricks Shell", day(1))
    events, notebook_of, task_ms = [json.loads(line) for line in log.splitlines()], {}, defaultdict(int)
    for event in events:
        if event["Event"] == "SparkListenerJobStart":
            user = "ba"[event["Job ID"] % 2]
            event["Properties"] |= {"spark.databricks.notebook.path": f"/Users/{user}/load", "user": user}
            notebook_of |= dict.fromkeys(event["Stage IDs"], (f"/Users/{user}/load", user))
        elif event["Event"] == "SparkListenerTaskEnd":
            task_ms[notebook_of[event["Stage ID"]]] += (
                event["Task Info"]["Finish Time"] - event["Task Info"]["Launch Time"]
            )
    write(tmp_path, databricks("".join(json.dumps(event) + "\n" for event in events).encode()))
    report = weekly(tmp_path, "--since", "2026-01-01", "--until", "2028-01-01")
    whole = report["summary"]["core_hours"]
    assert report["summary"]["runs"] == 1 < len(task_ms)
    assert {(row["workload"], row["owner"]): row["core_hours"] for row in report["workloads"]} == {
        key: approx(whole * ms / sum(task_ms.values()), rel=1e-5, abs=2e-6) for key, ms in task_ms.items()
    }


def test_logs_are_counted_as_read_skipped_and_incomplete(tmp_path):
    whole, cut = (rerun(recorded("full-refresh"), "job", day(number)) for number in (1, 2))
    logs = write_logs(tmp_path, [whole, cut[: len(cut) * 3 // 4]])
    (logs / "app-2.zstd").write_bytes(b"\x28\xb5\x2f\xfd" + b"\xff" * 100)
    report = json.loads(sparkwright("weekly", "--format", "json", *W13, logs, exits=[3]).stdout)
    assert [report["summary"][f"logs_{state}"] for state in ("read", "skipped", "incomplete")] == [2, 1, 1]
    assert [(row["state"], re.search(r"app-\d", row["log"])[0]) for row in report["unread"]] == [
        ("skipped", "app-2"),
        ("cut off", "app-1"),
    ]


@pytest.mark.parametrize("table", ["workloads", "damage", "findings", "regressions", "small_files", "trend"])
def test_csv_holds_the_rows_of_the_json(fleet, week, table):
    chosen = ["--table", table] * (table != "workloads")
    text = sparkwright("weekly", "--db", fleet[0], *W13, "--price", PRICE, "--format", "csv", *chosen).stdout
    for cells, row in zip(csv.DictReader(io.StringIO(text)), week[table], strict=True):
        for key, value in row.items():
            if isinstance(value, (int, float)):
                assert float(cells[key]) == approx(value)
            elif not isinstance(value, (list, dict)):
                assert cells[key].lstrip("'") == (value or "")


def test_markdown_opens_with_what_needs_action(fleet, week, tmp_path):
    sparkwright("weekly", "--db", fleet[0], *W13, "--price", PRICE, "-o", tmp_path / "week.md")
    text = (tmp_path / "week.md").read_text()
    assert text.startswith(f"# Spark in week 2026-W13\n\n**{week['summary']['verdict']}**")
    headings = [
        "Data lost or doubled",
        "Findings",
        "Jobs that got slower",
        "Failures",
        "Core-hours",
        "Small-file growth",
        "Trends",
    ]
    assert re.findall(r"^## (.*)", text, re.M) == headings
    for table in re.findall(r"(?:^\|.*\n)+", text, re.M):
        assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines()}) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--week 2025-W53", "2025 has no week 53"),
        ("--week 2026-W00", "2026 has no week 0"),
        ("--week May", "not an ISO week"),
        ("--week 2026-W13 --since 7d", "not both"),
        ("--since 2026-03-02 --until 2026-03-01", "not before its end"),
        ("--until soon", "not a time"),
        ("--tz Europe/Berlni", "not a time zone"),
        ("--price cheap", "not a price"),
        ("--format csv --table owner", 'the nearest is "owners"'),
        ("--table owners", "only for csv"),
    ],
)
def test_bad_options_are_explained(fleet, arguments, message):
    assert message in sparkwright("weekly", "--db", fleet[0], *arguments.split(), exits=[2]).stderr

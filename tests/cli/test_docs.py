"""The manual's examples are run, and its links and views are checked."""

import os
import re
import shlex
import subprocess

import logs
import pytest
from support import BINARY, ROOT, case

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("rules/*/README.md")]
EXAMPLES = [
    pytest.param(re.findall(r"^```console\n(.*?)^```", page.read_text(), re.S | re.M), id=str(page.relative_to(ROOT)))
    for page in PAGES
    if "```console" in page.read_text()
]


def pattern(shown):
    """`...` alone stands for any lines, and within a line for any text."""
    lines = (line.rstrip() for line in shown.splitlines())
    return "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + r" *\n"
        for line in lines
    )


@pytest.mark.parametrize("blocks", EXAMPLES)
def test_examples_print_what_the_page_shows(tmp_path, blocks):
    for name in ("docs", "examples", "fixtures", "rules"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "build").symlink_to(BINARY.parent)
    environment = {**os.environ, "PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.M):
        result = subprocess.run(
            ["bash", "-c", f"exec 2>&1; {command}"], cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True
        )
        assert result.returncode in (0, 1, 2, 3), result.stdout
        assert re.fullmatch(pattern(shown.rstrip()), result.stdout.rstrip() + "\n" * bool(result.stdout)), (
            f"{shlex.quote(command)} printed:\n{result.stdout}"
        )


def test_links_lead_to_files():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!\w+:)([^)#\s]+)", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_every_view_and_column_is_documented(tmp_path):
    logs.ingest(tmp_path / "s.db", case("full-refresh"))
    columns = logs.select(
        tmp_path / "s.db",
        "SELECT v.name, c.name FROM sqlite_master v, pragma_table_info(v.name) c WHERE v.type = 'view' "
        "AND 'run' NOT IN (SELECT name FROM pragma_table_info(v.name))",  # a view with the private key is private
    )
    documented = set(re.findall(r"`(\w+)`", "".join(page.read_text() for page in ROOT.glob("docs/*.md"))))
    assert [names for names in columns if not set(names) <= documented] == []

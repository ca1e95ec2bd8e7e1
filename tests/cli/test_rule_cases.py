"""Every built-in rule against its own cases."""

import json

import pytest
from support import ROOT, sparkwright

RULES = sorted(path.parent.name for path in (ROOT / "rules").glob("*/rule.sql"))


@pytest.mark.parametrize("name", RULES)
def test_cases(name):
    result = sparkwright("rules", "--test", ROOT / "rules", name)
    assert result.returncode == 0, result.stdout
    assert "\nquiet:" in (ROOT / "rules" / name / "cases.yml").read_text()


def test_every_rule_is_built_in_with_its_page():
    listed = json.loads(sparkwright("rules", "--format", "json").stdout)
    assert [rule["name"] for rule in listed] == RULES
    assert [rule["name"] for rule in listed if not (rule["page"] or "").startswith(f"# {rule['name']}\n")] == []

"""The frame around the commands: help, slips, terminals, pipes and signals."""

import os
import pty
import re
import signal
import subprocess

import pytest
from gate import LOSS, own_rule
from logs import plain, select, wait_for
from support import BINARY, sparkwright

COMMANDS = re.findall(r"^  (\w+)  +\w", sparkwright("--help").stdout, re.MULTILINE)
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"


def test_version():
    assert re.fullmatch(r"sparkwright \d+\.\d+\.\d+\n", sparkwright("--version", exits=[0]).stdout)


def test_without_a_command_it_lists_them_and_fails():
    assert {"check", "ingest", "query", "rules"} <= set(COMMANDS)
    assert sparkwright(exits=[2]).stdout == sparkwright("help", exits=[0]).stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_use_its_options(command):
    text = sparkwright(command, "--help", exits=[0]).stdout
    options, examples = text.split("\nExamples\n")
    examples = " ".join(re.findall(rf"sparkwright {command} ([^|;&\n]*)", examples))
    assert examples and all(f"{option} " in options for option in re.findall(r"(?<!\S)--[a-z-]+", examples))
    assert max(map(len, options.splitlines())) <= 100


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["chekc"], 'unknown command "chekc"; the nearest is "check"'),
        ([LOSS], "a command is missing"),
        (["--db", "x", "check"], "the command comes first"),
        (["check", "--fail-no", "note"], "the nearest is --fail-on"),
        (["check", LOSS, "--db"], "Missing argument for --db"),
        (["check", LOSS, "--since", "last week"], "is not a time"),
        (["check", LOSS, "--job", "orders_daily", "--job", "orders_daily_load"], "--job can be given only once"),
        (["check", LOSS, "--rules", "gone"], "error: gone: cannot read the folder of rules: No such file"),
        (["ingest", LOSS], "name a store and logs"),
        (["query", "SELECT * FROM stagse", LOSS], "the nearest is stages"),
        (["query", "SELECT run_tme_ms FROM stages", LOSS], "the nearest is run_time_ms"),
        (["generate", "csh"], "name one of"),
    ],
)
def test_a_slip_gets_a_hint(words, message):
    result = sparkwright(*words, exits=[2])
    assert message in result.stderr and result.stdout == ""


def test_query_formats():
    sql = "SELECT 1234 AS n, NULL AS missing, '=1+1,\"x\"' || char(27) AS text"
    printed = {form: sparkwright("query", "-f", form, sql, LOSS, exits=[0]).stdout for form in ("json", "csv", "text")}
    assert "".join(printed["json"].split()) == '[{"n":1234,"missing":null,"text":"=1+1,\\"x\\"\\u001B"}]'
    assert printed["csv"].splitlines() == ["n,missing,text", '1234,,"\'=1+1,""x""\\x1b"']
    assert printed["text"].split() == ["n", "missing", "text", "1234", '=1+1,"x"\\x1b']


def test_arguments_are_bytes_in_any_locale(tmp_path):
    log = tmp_path / os.fsdecode(b"gr\xf6\xdfe \xc3\xa9")
    log.write_bytes(plain())
    for locale in "C", "C.UTF-8":
        sparkwright("check", "--db", f"{log}.db", "--format", "json", log, env={"LC_ALL": locale}, exits=[1])


class Terminal:
    """The program with its output on a terminal."""

    def __init__(self, *words, **env):
        self.screen, device = pty.openpty()
        env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
        self.process = subprocess.Popen([BINARY, *words], stdin=subprocess.PIPE, stdout=device, stderr=device, env=env)
        os.close(device)

    def read(self, until=None):
        shown = b""
        try:
            while not (until and until in shown):
                shown += os.read(self.screen, 65536)
        except OSError:
            os.close(self.screen)
            self.process.communicate()
        return shown


def test_colour_is_for_terminals_that_want_it():
    assert b"\x1b[1;31merror[static-overwrite]" in Terminal("check", LOSS).read()
    for env in {"NO_COLOR": "1"}, {"TERM": "dumb"}:
        assert Terminal("check", LOSS, **env).read().startswith(b"error[static-overwrite]: overwrite removed")


def test_a_long_read_shows_progress_and_erases_it():
    terminal = Terminal("check", "-", NO_COLOR="1")
    assert terminal.read(until=b"/s\x1b[K").startswith(b"\r")
    terminal.process.stdin.write(plain())
    terminal.process.stdin.close()
    terminal.process.stdin = None
    assert b"\r\x1b[Kerror[static-overwrite]" in terminal.read()


@pytest.mark.parametrize(("words", "status"), [(["check", LOSS], 1), (["query", "-f", "csv", ENDLESS, LOSS], 0)])
def test_a_closed_pipe_leaves_the_exit_status_as_it_was(words, status):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([BINARY, *words], stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (result.returncode, result.stderr) == (status, b"")


def test_output_that_is_lost_is_an_error():
    with open("/dev/full", "w") as full:
        result = subprocess.run([BINARY, "check", LOSS, "--fail-on", "never"], stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, b"No space left" in result.stderr) == (2, True)


def started(*words):
    def obey_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([BINARY, *words], preexec_fn=obey_interrupts, **pipes)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_read_prints_no_verdict_and_can_be_repeated(number, tmp_path):
    with started("check", "--db", tmp_path / "db", "-") as process:
        # More than a pipe holds, so the program is reading when this returns.
        process.stdin.write(plain()[:-200] + b" " * (1 << 17))
        process.stdin.flush()
        process.send_signal(number)
        assert (*process.communicate(), process.returncode) == (b"", b"", -number)
    assert select(tmp_path / "db", "PRAGMA integrity_check") == [("ok",)]
    sparkwright("check", "--db", tmp_path / "db", "-", input=plain(), exits=[1])


def test_interrupted_rules_run_again_next_time(tmp_path):
    store = tmp_path / "db"
    rule = own_rule(tmp_path, f"SELECT max(i) AS run FROM ({ENDLESS})", name="z-last")
    with started("check", "--db", store, LOSS, *rule) as process:
        wait_for(lambda: store.exists() and select(store, "SELECT 1 FROM sqlite_master"))
        wait_for(lambda: len(select(store, "SELECT 1 FROM runs")) == 2)
        process.send_signal(signal.SIGINT)
        assert (*process.communicate(), process.returncode) == (b"", b"", -signal.SIGINT)
    sparkwright("check", "--db", store, exits=[1])

"""A run folder loads no code by itself, and is explained only with its own system."""

from pathlib import Path

IDEAL = ("--stack", "ideal", "--no-report")


AGENT = """
from jaywalk import Control

class Mine:
    def reset(self, setup):
        pass
    def act(self, tracks, forecasts, context):
        return Control(0.0)
"""


def test_a_run_folder_loads_no_code_unless_it_is_named_again(cli):
    Path("mine.py").write_text(AGENT)
    code, result, _ = cli("run", "ncap/cpna", *IDEAL, "--agent", "mine.py", "--json")
    Path("mine.py").write_text("open('loaded', 'w').close()\n" + AGENT)
    code, _, said = cli("explain", result["out"])
    assert code == 2 and "--agent" in said and not Path("loaded").exists()
    assert cli("explain", result["out"], "--agent", "mine.py", "--json", "--no-report")[1]["cause"] == "agent"


def test_explain_refuses_another_agent_than_the_runs(cli):
    cli("run", "ncap/cpna", *IDEAL, "--agent", "cruise", "--out", "run")
    code, _, said = cli("explain", "run", "--agent", "aeb")
    assert code == 2 and "made with cruise as its agent" in said

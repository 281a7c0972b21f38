"""Options that several commands share. Nothing heavy is imported here, so that --help stays quick."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from jaywalk.core.errors import InputError

if TYPE_CHECKING:
    from jaywalk.stack.system import System

Targets = Annotated[list[str], Argument(metavar="TARGET...", help="Scenarios or suites, by name or as files.")]
Seed = Annotated[int, Option("--seed", metavar="N", min=0, max=2**62, help="The seed, or the first of several.")]
Seeds = Annotated[int, Option("--seeds", metavar="COUNT", min=1, max=10**7, help="The number of seeds.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Fix a scenario's parameter. Can be repeated.")
]
SettingLists = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE,...", help="Fix a parameter, or compare its values. Can be repeated."),
]
StackName = Annotated[str, Option("--stack", metavar="NAME|FILE", help="The perception stack.")]
Uses = Annotated[
    list[str] | None,
    Option(
        "--use",
        metavar="STAGE=NAME|module:Class",
        help="Swap one stage, also as 'STAGE={use: my.py, python: PATH}'. Can be repeated.",
    ),
]
AgentName = Annotated[str, Option("--agent", metavar="NAME|module:Class|FILE", help="The agent that drives.")]
FaultOption = Annotated[
    list[str] | None, Option("--fault", metavar="STAGE.KIND=VALUE", help="Inject a fault. Can be repeated.")
]
Repairs = Annotated[
    list[str] | None, Option("--repair", metavar="STAGE", help="Replace a stage by its oracle. Can be repeated.")
]
Sim = Annotated[str, Option("--sim", metavar="embedded|carla://HOST:PORT", help="The simulator.")]
Sims = Annotated[
    list[str] | None,
    Option(
        "--sim",
        metavar="embedded|carla://HOST:PORT",
        help="The simulator. Repeat it to share the work among servers, or to compare simulators.",
    ),
]
Measure = Annotated[
    str,
    Option("--measure", metavar="NAME", help="What to attribute: harm, contact, impact_speed, gap or needless_brakes."),
]
Workers = Annotated[
    int | None,
    Option(
        "--workers", metavar="N", min=1, max=1024, help="The number of worker processes. [default: one for each core]"
    ),
]
Ray = Annotated[str | None, Option("--ray", metavar="ADDRESS", help="Run on this Ray cluster: HOST:PORT, or auto.")]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="A new folder for the results.")]
NoReport = Annotated[bool, Option("--no-report", help="Write no report.html.")]
Csv = Annotated[bool, Option("--csv", help="Write episodes.csv too.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else.")]


def pairs(option: str, given: list[str] | None) -> dict[str, str]:
    """Parse the values of a repeated NAME=VALUE option."""
    found: dict[str, str] = {}
    for text in given or ():
        name, _, value = (part.strip() for part in text.partition("="))
        if not name or not value:
            raise InputError(f"{option} {text}: write it as NAME=VALUE.")
        if found.setdefault(name, value) != value:
            raise InputError(f"{option} gives {name} twice, as {found[name]} and as {value}. Give it once.")
    return found


def lists(option: str, given: list[str] | None) -> dict[str, list[str]]:
    """Parse the values of a repeated NAME=VALUE,VALUE,... option."""
    return {name: [each.strip() for each in values.split(",")] for name, values in pairs(option, given).items()}


def counts(option: str, given: list[str] | None) -> dict[str, int]:
    """Parse the values of a repeated NAME=COUNT option."""
    found = pairs(option, given)
    for name, count in found.items():
        if not count.isdecimal() or not int(count):
            raise InputError(f"{option} {name}={count}: give a whole number of at least 1.")
    return {name: int(count) for name, count in found.items()}


def system(
    stack: str | list[str] | None,
    use: list[str] | None,
    agent: str | list[str] | None = None,
    fault: list[str] | None = None,
    repair: list[str] | None = None,
) -> "System":
    """Describe the system that the options --stack, --use, --agent, --fault and --repair name."""
    from jaywalk.stack.system import System

    return System.of(stack, pairs("--use", use), agent, pairs("--fault", fault), repair or ())

"""The `jaywalk` command."""

import io
import logging
import os
import sys

from typer import Typer

from jaywalk.cli import doctor, episodes, gate, imports, listing, logs, scenario_files, search, studies, training
from jaywalk.cli.default_folders import RESERVATIONS
from jaywalk.core.errors import JaywalkError

app = Typer(
    help="Find out which perception error caused the crash.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command("list")(listing.list_catalog)
for command in (
    episodes.run,
    episodes.explain,
    studies.study,
    studies.sweep,
    gate.check,
    search.search,
    logs.track,
    logs.replay,
    logs.export,
    scenario_files.convert,
    scenario_files.schema,
    doctor.doctor,
):
    app.command()(command)
app.command("import")(imports.import_drive)
app.add_typer(training.train, name="train")


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit. An error is one line, unless JAYWALK_TRACEBACK=1 asks for its traceback.

    Without `arguments`, it takes those of the program, and supervises the process. With them, it stays in this one.
    """
    # Help runs nobody's code, and need not wait for the supervisor's imports.
    if arguments is not None or sys.argv[1:][-1:] in ([], ["-h"], ["--help"]):
        _run(arguments)
        return
    from jaywalk.cli.supervisor import supervised

    with supervised():
        _run(None)


def _run(arguments: list[str] | None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that cannot show a name or a unit is no reason to fail.
        sys.stdout.reconfigure(errors="replace")
    logger = logging.getLogger("jaywalk")
    logger.handlers, logger.propagate = [logging.StreamHandler()], False
    try:
        with RESERVATIONS:
            app(arguments, prog_name="jaywalk")
    except JaywalkError as error:
        if os.environ.get("JAYWALK_TRACEBACK"):
            raise
        print(f"jaywalk: {error}", file=sys.stderr)
        sys.exit(error.exit_code)

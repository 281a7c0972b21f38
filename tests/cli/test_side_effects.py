"""What the commands load, connect to and touch."""

import pytest

from jaywalk.core.caches import cache_folder


def test_list_and_help_compile_nothing(python):
    code = """
import contextlib, sys
from jaywalk.cli.main import main
for command in ("list", "--help"):
    with contextlib.suppress(SystemExit):
        main([command])
print(sorted({"numba", "scipy", "polars", "matplotlib"} & sys.modules.keys()))
"""
    assert python(code).endswith("\n[]")


def test_light_commands_load_no_heavy_library(python):
    code = """
import sys, jaywalk
jaywalk.run(stack="ideal").errors, jaywalk.run(stack="surrogate").errors
print(sorted({"torch", "ultralytics", "openvino", "carla"} & sys.modules.keys()))
"""
    assert python(code) == "[]"


@pytest.mark.slow
def test_nothing_opens_a_connection_or_touches_the_users_settings(python, tmp_path, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    for name in ("OPENVINO_TELEMETRY_OPTOUT", "YOLO_OFFLINE", "YOLO_CONFIG_DIR", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache_folder().parent))
    monkeypatch.setenv("HOME", str(tmp_path))
    code = """
import sys
attempts = []
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        attempts.append(arguments[-1])
        raise OSError("no network in this test")
sys.addaudithook(refuse)
import jaywalk
for engine in ("openvino", "torch"):
    jaywalk.run({"duration": 0.2}, use={"detection": {"use": "fusion", "engine": engine}}, out=engine)
import contextlib, io, pathlib
from jaywalk.cli.main import main
pathlib.Path("brief.yaml").write_text("{extends: kerb-walkers, duration: 0.3}")
for command in '''
    list
    run brief.yaml --stack camera --use prediction=modeseq --out run
    explain run --no-report
    study brief.yaml --seeds 2 --workers 1 --no-report --out study
    sweep brief.yaml --seeds 1 --workers 1 --fault latency.delay=0:0.1:0.1 --no-report
    check brief.yaml --baseline study --workers 1 --no-report
    search brief.yaml --budget 2 --workers 1 --no-report
    convert brief.yaml plain.yaml
    export brief.yaml --format kitti --seeds 1 --out drive
    track drive/label_02 --format kitti
    replay drive --no-report
    doctor --agent crawl --stack ideal
    train depth --streets 1 --steps 1
'''.strip().splitlines():
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            main(command.split())
    except SystemExit as end:
        assert end.code in (0, 4), command
print(attempts)
"""
    assert python(code) == "[]"
    assert not (tmp_path / "intel").exists() and not (tmp_path / ".config/Ultralytics").exists()

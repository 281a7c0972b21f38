from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import jaywalk
from jaywalk.scenarios.expressions import evaluate
from jaywalk.scenarios.logical import LogicalScenario

CLEAN = """description: Un piéton
parameters:
  kph: {uniform: [20, 40]}
ego: {kph: $kph, distance: 30}
actors:
  Zoë:
    kind: adult
    at: {s: $(kph / 2), d: -3}
"""


def load(content, name="my scenario é.yaml"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return LogicalScenario.load(name).case(1)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        "---\n\n" + CLEAN.replace("\n", "  \n\n"),
        CLEAN.replace("30", "3e1"),
        CLEAN.replace("30", "030"),
        CLEAN.replace("-3", "'-3'"),
        CLEAN.replace("kind: adult", "kind: Adult"),
        CLEAN + "weather:\n",
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(saved):
    assert load(saved).instance.scenario == load(CLEAN).instance.scenario


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("kind:", "knd:"), "line 7: actors.Zoë.knd: unknown key. Did you mean 'kind'?"),
        (CLEAN.replace("actors:", "actor:"), "line 5: actor: unknown key. Did you mean 'actors'?"),
        (CLEAN.replace("adult", "adlut"), "line 7: actors.Zoë.kind: unknown value 'adlut'. Did you mean 'adult'?"),
        (CLEAN + "    kph: -5\n", "line 9: actors.Zoë.kph: should be greater than or equal to 0, not -5."),
        (CLEAN + "    kph: .nan\n", "line 9: actors.Zoë.kph: should be a finite number"),
        (CLEAN.replace("kph / 2", "kmh / 2"), "line 8: actors.Zoë.at.s: unknown parameter 'kmh'. Did you mean 'kph'?"),
        (CLEAN.replace("kph / 2", "kph / 0"), "division by zero"),
        (CLEAN.replace("d: -3}", "d: -3"), "broken YAML"),
        (CLEAN.replace("    kind", "\tkind"), "Indent with spaces"),
        (CLEAN.replace("kind: ", "kind:\xa0"), "no-break spaces"),
        (CLEAN + "duration: 1:30\n", "line 9: duration: should be a valid number"),
        (CLEAN + "ego: {}\n", "line 9: the key 'ego' appears twice"),
        (CLEAN.replace("30}", "900}"), "line 4: ego.distance: the goal is 940 m along a route of 240 m"),
        (CLEAN + "    heading_deg: 90\n    script: [{when: {meet: {}}, do: {kph: 1}}]\n", "but the ego arrives after"),
        (CLEAN + "format: 7\n", "reads format 1, not 7"),
        (CLEAN + "extends: my scenario é.yaml\n", "in a circle"),
        (CLEAN.encode("cp1252"), "Save it as UTF-8"),
        ("", "should hold lines of 'key: value'"),
        ("description: !!python/object/apply:os.getcwd []\n", "broken YAML"),
        ("a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)), "expands past"),
        ("a: " + "[" * 5000, "broken YAML"),
    ],
    ids=range(21),
)
def test_a_mistake_is_named_with_its_file_and_line(content, message):
    with pytest.raises(jaywalk.InputError) as raised:
        load(content)
    assert str(raised.value).startswith("my scenario é.yaml") and message in str(raised.value)


def test_setting_one_parameter_shifts_no_other_draw():
    logical = LogicalScenario.load("child-dart-out")
    free, fixed = logical.case(3).parameters, logical.case(3, {"ego_kph": "33"}).parameters
    assert fixed == free | {"ego_kph": 33.0}
    assert 30 <= free["ego_kph"] <= 45 and logical.case(4).parameters != free


def test_extending_merges_mappings_and_null_removes():
    scenario = (
        LogicalScenario.load({"extends": "ncap/cpnco", "actors": {"large car": None, "target": {"kind": "adult"}}})
        .case(0)
        .instance.scenario
    )
    assert list(scenario.actors) == ["target", "small car"]
    assert (scenario.actors["target"].kind, scenario.actors["target"].at.d) == ("adult", -4)


def test_expressions_do_arithmetic():
    assert evaluate("(-a + 2 * max(a, 4) ** 2) / sqrt(4)", {"a": 3}) == 14.5


@given(
    st.text("a1().*+-_[], '\"imports", max_size=25) | st.sampled_from(["__import__('os')", "a.real", "9**9**9", "a()"])
)
def test_an_expression_gives_a_value_or_a_message(text):
    try:
        assert isinstance(evaluate(text, {"a": 2.0}), int | float | str)
    except jaywalk.InputError as error:
        assert str(error).endswith((".", "?"))

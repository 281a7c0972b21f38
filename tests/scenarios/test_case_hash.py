"""A stored case keeps its hash as the format grows. The hash covers the keys that differ from their defaults."""

import json
from pathlib import Path
from typing import get_args

import pytest
from pydantic import BaseModel, create_model
from pydantic_core import to_jsonable_python

import jaywalk
from jaywalk.experiments.studies.plan import case_hash
from jaywalk.scenarios.schema import Actor, EgoSpec, Scenario

STORED = Path(__file__).parents[1] / "stored/0.2.0/crossing.yaml"
RELEASED_DEFAULTS = json.loads((Path(__file__).parent / "defaults-0.2.0.json").read_text())


def models_within(annotation, models):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel) and annotation.__name__ not in models:
        annotation.model_rebuild()
        models[annotation.__name__] = annotation
        for field in annotation.model_fields.values():
            models_within(field.annotation, models)
    for argument in get_args(annotation):
        models_within(argument, models)
    return models


def default_of(field):
    if isinstance(field.default, BaseModel):
        return field.default.model_dump(mode="json", exclude_defaults=True)
    return "required" if field.is_required() else to_jsonable_python(field.default)


def test_a_new_key_changes_the_hash_only_where_it_is_used():
    ego = create_model("Ego", __base__=EgoSpec, reverses=(bool, False))
    actor = create_model("Actor", __base__=Actor, doors=(int, 4))
    later = create_model("Later", __base__=Scenario, ego=(ego, ego()), actors=(dict[str, actor], {}), rate=(float, 10))
    content = jaywalk.load_scenario(STORED).model_dump(exclude_defaults=True)
    assert case_hash(later(**content)) == case_hash(later(**content, rate=10)) == "aa031f2abb52a0c3"
    assert case_hash(later(**content, rate=20)) != "aa031f2abb52a0c3"


@pytest.mark.parametrize("name", RELEASED_DEFAULTS)
def test_released_keys_keep_their_defaults_and_their_order_and_new_keys_are_optional(name):
    released, fields = RELEASED_DEFAULTS[name], models_within(Scenario, {})[name].model_fields
    assert [(key, default_of(field)) for key, field in fields.items() if key in released] == list(released.items())
    assert not [key for key, field in fields.items() if key not in released and field.is_required()]

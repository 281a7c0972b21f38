"""Translates triggers into conditions, and the variables and parameters that they read into scenario variables."""

from typing import Any

from jaywalk.core.errors import suggestion
from jaywalk.scenarios.expressions import Value
from jaywalk.scenarios.openscenario.elements import Element
from jaywalk.scenarios.openscenario.entities import Entities
from jaywalk.scenarios.openscenario.parameters import RULES, typed, typed_like
from jaywalk.scenarios.openscenario.positions import Positions

Spec = dict[str, Any]
"""A part of a scenario, in the form that a YAML file gives it."""

_EDGES = {"none": "none", "rising": "rising", "falling": "falling", "risingOrFalling": "both"}
_DISTANCE_TYPES = {
    "longitudinal": "along",
    "lateral": "across",
    "cartesianDistance": "straight",
    "euclidianDistance": "straight",
}
_STATES = {
    "standbyState": "waiting",
    "runningState": "running",
    "completeState": "done",
    "startTransition": "starts",
    "endTransition": "ends",
    "stopTransition": "stops",
    "skipTransition": "skips",
}
_RELATIONS = {
    "DistanceCondition": "distance",
    "RelativeDistanceCondition": "distance",
    "TimeHeadwayCondition": "headway",
    "TimeToCollisionCondition": "ttc",
}
_MOTIONS = {"SpeedCondition": "speed", "AccelerationCondition": "accel", "RelativeSpeedCondition": "speed_over"}


class Variables:
    """The variables and parameters that the storyboard uses. Strings are numbered, since variables are numbers."""

    def __init__(self, root: Element) -> None:
        declared = (each for group in root.children("VariableDeclarations") for each in group.children())
        self._variables = {
            each.declared_name: each.read("value", lambda value, each=each: typed(value, each.text("variableType")))  # type: ignore[misc]
            for each in declared
        }
        self._texts: dict[str, float] = {}
        self.initial_values: dict[str, float] = {}

    def use(self, source: Element) -> tuple[str, Value]:
        """Register the variable or parameter that an element refers to, and return its name and initial value."""
        what, known = ("variable", self._variables) if "variableRef" in source else ("parameter", source.scope)
        name = source.node.attributes.get(f"{what}Ref", "").removeprefix("$")
        if name not in known:
            raise source.error(f"there is no {what} '{name}'. {suggestion(name, known)}")
        # A catalog entry's parameter may have another value in each use.
        is_local = what == "parameter" and source.context.globals.get(name) != known[name]
        label = f"{what} {name}" + f" = {known[name]}" * is_local
        self.initial_values[label] = self._coded(known[name])
        return label, known[name]

    def value(self, source: Element, example: Value) -> float:
        """Return an element's `value` as a number, after converting it to the type of `example`."""
        return self._coded(source.read("value", lambda value: typed_like(value, example)))

    def _coded(self, value: Value) -> float:
        return self._texts.setdefault(value, float(len(self._texts))) if isinstance(value, str) else float(value)


class Triggers:
    """Translates the start and stop triggers of one file."""

    def __init__(self, entities: Entities, positions: Positions, variables: Variables, for_carla: bool) -> None:
        self._entities, self._positions, self._variables, self._for_carla = entities, positions, variables, for_carla
        self.unlinked: list[tuple[Spec, Element]] = []
        """Checks on the state of storyboard elements. They get those elements' names once all have been read."""

    def condition(self, trigger: Element | None) -> Spec | None:
        """Return the condition for a trigger, or None if there is nothing to wait for."""
        groups = [
            {"checks": checks}
            for group in (trigger.children("ConditionGroup") if trigger else ())
            for checks in self._alternatives(group)
        ]
        return groups[0] | {"or_else": groups[1:]} if groups else None

    def _alternatives(self, group: Element) -> list[list[Spec]]:
        lists: list[list[Spec]] = [[]]
        for condition in group.children("Condition"):
            if self._for_carla and condition.text("name", "").startswith("criteria_"):
                condition.ignore("jaywalk has its own measures")
                continue
            edge = _EDGES[condition.word("conditionEdge", _EDGES, "none")]
            # ScenarioRunner counts a condition as met from the first moment that it holds.
            timing = {"edge": "once" if self._for_carla else edge, "delay": condition.number("delay", 0.0)}
            kind = condition.one()
            choices = self._by_entity(kind) if kind.tag == "ByEntityCondition" else [self._by_value(kind.one())]
            for choice in choices:
                choice.update(timing | choice)
            lists = [[*checks, choice] for checks in lists for choice in choices]
            if len(lists) > 100:
                raise group.error("it makes more than 100 combinations of entities.")
        return [checks for checks in lists if checks]

    def _by_value(self, test: Element) -> Spec:
        match test.tag:
            case "SimulationTimeCondition":
                check = {"of": "time", **_comparison(test)}
                return check | {"rule": ">=", "edge": "once"} if check["rule"] == "==" else check
            case "ParameterCondition" | "VariableCondition":
                name, example = self._variables.use(test)
                rules = ("equalTo", "notEqualTo") if isinstance(example, str) else RULES
                value = self._variables.value(test, example)
                return {"of": "variable", "name": name, "rule": RULES[test.word("rule", rules)], "value": value}
            case "StoryboardElementStateCondition":
                check = {"of": _STATES[test.word("state", _STATES)]}
                self.unlinked.append((check, test))
                return check
        raise test.unsupported()

    def triggering(self, by_entity: Element) -> list[str]:
        """Return the names of the triggering entities of a `<ByEntityCondition>`."""
        return [
            name
            for each in by_entity["TriggeringEntities"].children("EntityRef")
            for name in self._entities.named(each)
        ]

    def _by_entity(self, by_entity: Element) -> list[Spec]:
        """Return alternative checks, any one of which satisfies the condition."""
        entities, test, names = self._entities, by_entity["EntityCondition"].one(), self.triggering(by_entity)
        if not names:
            raise by_entity.error("it has no triggering entity.")
        every = by_entity["TriggeringEntities"].word("triggeringEntitiesRule", ("any", "all"), "any") == "all"
        subjects = {"actors": [entities.actor(name) for name in names], "every": every}
        if test.tag != "CollisionCondition":
            return [subjects | self._measure(test)]
        other = test.one()
        hit = [
            name
            for name in (entities.of_type(other) if other.tag == "ByType" else entities.named(other))
            if name not in names
        ]
        touches = [
            subjects | {"of": "distance", "to": entities.actor(name), "rule": "<=", "value": 0.0} for name in hit
        ]
        return touches or [{"of": "time", "rule": "<", "value": 0.0}]

    def _measure(self, test: Element) -> Spec:
        if test.tag in _MOTIONS:
            test.word("direction", ("longitudinal",), "longitudinal")
            other = self._other(test) if test.tag == "RelativeSpeedCondition" else {}
            return {"of": _MOTIONS[test.tag], **other, **_comparison(test)}
        if test.tag in _RELATIONS:
            frame = test.word("coordinateSystem", ("entity", "lane", "road", "trajectory", "world"), "entity")
            by_path = frame not in ("entity", "world") or (
                "coordinateSystem" not in test and test.flag("alongRoute", False)
            )
            direction = _DISTANCE_TYPES[
                test.word("relativeDistanceType", _DISTANCE_TYPES, "longitudinal" if by_path else "euclidianDistance")
            ]
            if frame == "world" and direction != "straight":
                raise test.unsupported("a distance along the world's axes")
            target = test["TimeToCollisionConditionTarget"] if test.tag == "TimeToCollisionCondition" else test
            measure = {"way": direction, "by_path": by_path, "between_boxes": test.flag("freespace")}
            return {"of": _RELATIONS[test.tag], **self._other(target), **measure, **_comparison(test)}
        match test.tag:
            case "StandStillCondition":
                return {"of": "standing", "value": test.number("duration")}
            case "TraveledDistanceCondition":
                return {"of": "travelled", "value": test.number("value")}
            case "ReachPositionCondition":
                within = {"rule": "<=", "value": test.number("tolerance"), "between_boxes": False}
                return {"of": "distance", **self._other(test), **within}
        raise test.unsupported()

    def _other(self, source: Element) -> Spec:
        if position := source.find("Position"):
            pose = self._positions.world_pose(position)
            return {"place": {"x": pose.x, "y": pose.y}}
        return {
            "to": self._entities.actor(self._entities.one(source if "entityRef" in source else source["EntityRef"]))
        }


def _comparison(test: Element) -> Spec:
    return {"rule": RULES[test.word("rule", RULES)], "value": test.number("value")}

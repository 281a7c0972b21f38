"""The sentences of a story that describe the original episode: the time budget, the errors and the agent's braking."""

from collections.abc import Collection

from jaywalk.attribution.phrases import length, listed, seconds, sentence
from jaywalk.attribution.response import LINKS, Response
from jaywalk.attribution.sight_lines import SightLine
from jaywalk.attribution.timeline import Timeline
from jaywalk.core.errors import counted

_TO = {
    "detect": "to detect",
    "confirm": "to confirm the track",
    "forecast": "to forecast it in the path",
    "decide": "to decide",
}
_HAD = {"detect": "it was detected", "confirm": "it had a track", "forecast": "a forecast put it in the car's path"}
_PROMPT_SECONDS = 0.3
"""An agent that takes longer than this to decide is waiting for its own threshold, so earlier input may not help."""
_FULL_BRAKING = 7.0
_SMALL_POSITION_ERROR, _SMALL_VELOCITY_ERROR = 0.2, 0.3


def _time_available(actor: str, response: Response, start: float) -> str:
    on_course = " and on a collision course" * (response.since != "in view")
    if response.available is None:
        return f"{actor} was visible{on_course} from {seconds(start)} s on, and braking could not avoid it at any time"
    if response.available > 0:
        return f"{actor} was visible{on_course} for {seconds(response.available)} s before the last moment to brake"
    became = "got on a collision course" if on_course else "came into view"
    when = f"{seconds(-response.available)} s after" if response.available else "at"
    return f"{actor} {became} only {when} the last moment to brake"


def _where_it_stopped(response: Response) -> str:
    """Say which link was missing, where the chain never came to full braking."""
    if response.stalled:
        held, frames = response.stalled
        some = f"only {held}" if held else "none"
        return f"{_HAD[LINKS[len(response.delays)]]} in {some} of the {counted(frames, 'frame')} until the contact"
    if response.easing_off or response.hardest > _FULL_BRAKING:
        return "the agent did not hold full braking"
    return (
        f"the agent asked for {response.hardest:.1f} m/s² at most"
        if response.hardest >= 0.5
        else "the agent did not brake"
    )


def time_budget(actor: str, response: Response, *, enough: Collection[str], is_repairable: bool) -> str:
    """Set the time that there was against the time that was needed. `enough` are the stages whose repair alone does."""
    if response.start is None:
        return sentence(f"{actor} was never in view of the sensors")
    had = _time_available(actor, response, response.start)
    parts = [f"{seconds(took)} {_TO[name]}" for name, took in response.delays.items() if took]
    if len(response.delays) < len(LINKS):
        took = (
            f"The stack took {listed([parts[0].replace(' ', ' s ', 1), *parts[1:]])}, and then"
            if parts
            else f"From {seconds(response.start)} s on,"
        )
        return f"{sentence(had)} {took} {_where_it_stopped(response)}."
    parts += [f"{seconds(response.latency)} of latency"] * (response.latency > 0)
    needed = sum(response.delays.values()) + response.latency
    spent = f": {listed(parts)}" if len(parts) > 1 else "".join(f" {part.partition(' ')[2]}" for part in parts)
    budget = sentence(
        f"{had}, and {f'the stack needed {seconds(needed)} s{spent}' if parts else 'the car braked at once'}"
    )
    if response.available is None or response.available < 0 or response.easing_off:
        return budget
    if response.saving and not is_repairable:
        return f"{budget} Even perfect stages do not save the {seconds(response.saving)} s that are missing."
    if not response.saving:
        return f"{budget} That was soon enough, but the agent did not brake as hard as it could."
    # The claim that any saving will do must not be refuted by the repair of a stage that took that long.
    took_by = {("detection", "existence"): response.delays["detect"], ("latency",): response.latency}
    is_refuted = any(spent >= response.saving and set(enough).isdisjoint(terms) for terms, spent in took_by.items())
    is_serial = response.delays["decide"] <= _PROMPT_SECONDS and not is_refuted
    saving = seconds(response.saving)
    return f"{budget} {f'Saving {saving} s anywhere' if is_serial else f'Full braking {saving} s sooner'} avoids it."


def easing_off(response: Response) -> str | None:
    """Tell of braking that came in time, and was not held."""
    if (eased := response.easing_off) is None:
        return None
    why = {
        "no track": "when it had no track of the victim",
        "a wrong track": "when the victim's track was far off",
        "a track": "although it had the victim's track",
        "frames": "on the sensors' data alone",
        "a forecast out of the path": "when the victim's forecast was not in its path",
        "a forecast in the path": "although the victim's forecast was in its path",
    }
    return (
        f"The agent braked in time, at {seconds(eased.braked)} s, and then eased off at {seconds(eased.eased)} s, "
        f"{why[eased.had]}. Holding {eased.decel:.1f} m/s² avoids the victim."
    )


def stage_error(stage: str, line: Timeline, response: Response) -> str | None:
    """Give a stage's error about the victim in the time that mattered, if it has one worth telling."""
    if stage == "latency":
        return f"Controls took {seconds(response.latency)} s to arrive."
    if line.mattered is None:
        return None
    start, end = map(seconds, line.mattered)
    if line.mattered[1] != line.last_moment_to_brake:
        when = (
            f"At {end} s, when the repair is needed,"
            if start == end
            else f"From {start} to {end} s, when the repair is needed,"
        )
    elif start == end:
        when = f"At {end} s, the last moment to brake,"
    else:
        when = f"From {start} s until the last moment to brake, at {end} s,"
    error = _ERRORS[stage](line)
    return error and f"{when} {error}."


def _frames(share: float, count: int) -> str:
    return (
        "the only frame"
        if count == 1
        else f"all {count} frames"
        if share == 1
        else f"{round(share * count)} of the {count} frames"
    )


def _detection(line: Timeline) -> str | None:
    errors = (
        [f"missed it in {_frames(line.missed_share, line.frames)} in which it was visible"] if line.missed_share else []
    )
    errors += (
        [f"gave it the wrong class {line.misclassified_share:.0%} of the time"] if line.misclassified_share else []
    )
    return f"the detector {listed(errors)}" if errors else None


def is_placed_well(line: Timeline) -> bool:
    """Tell whether the victim's position error is too small to be worth fixing."""
    return line.position_error is not None and line.position_error < _SMALL_POSITION_ERROR


def _localization(line: Timeline) -> str | None:
    is_unplaced = line.position_error is None and line.missed_share != 1
    return "the locator gave its detections no position" if is_unplaced else _position(line)


def _position(line: Timeline) -> str | None:
    if line.range_error is None or line.position_error is None:
        return None
    if abs(line.range_error) > 0.7 * line.position_error > 0.7 * _SMALL_POSITION_ERROR:
        return (
            f"it was placed {length(abs(line.range_error))} too {'far' if line.range_error > 0 else 'near'} on average"
        )
    off = f"its position was off by {'only ' * is_placed_well(line)}{length(line.position_error)} on average"
    return off + ", which can decide only a very close call" * is_placed_well(line)


def _tracking(line: Timeline) -> str | None:
    detected = round((1 - (line.missed_share or 0)) * line.frames)
    errors = (
        [f"it had no track in {_frames(line.untracked_share, detected)} in which it was detected"]
        if line.untracked_share
        else []
    )
    if (line.velocity_error or 0) >= _SMALL_VELOCITY_ERROR:
        errors.append(str(_velocity(line)))
    return ", and ".join(errors) or None


def _existence(line: Timeline) -> str | None:
    errors = []
    if line.missed_share:
        errors.append(f"it lacked a track in {_frames(line.missed_share, line.frames)} in which it was visible")
    if line.misclassified_share:
        errors.append(f"its track had the wrong class {line.misclassified_share:.0%} of the time")
    return ", and ".join(errors) or None


def _velocity(line: Timeline) -> str | None:
    if line.velocity_error is None:
        return None
    is_small = line.velocity_error < _SMALL_VELOCITY_ERROR
    return f"its track's velocity was off by {'only ' * is_small}{line.velocity_error:.{1 + is_small}f} m/s on average"


def _prediction(line: Timeline) -> str | None:
    if line.forecast_error is None:
        return None
    return f"its forecasts for the time of the contact were off by {length(line.forecast_error)} on average"


_ERRORS = {
    "detection": _detection,
    "localization": _localization,
    "tracking": _tracking,
    "prediction": _prediction,
    "existence": _existence,
    "position": _position,
    "velocity": _velocity,
}


def out_of_sight(actor: str, line: SightLine, cause: str) -> str:
    """Say where the victim was when the rig could not see it."""
    side = f"{abs(line.bearing_deg):.0f}° to the {'left' if line.bearing_deg > 0 else 'right'}"
    is_uncovered = cause == "coverage" or (line.limit and cause != "occlusion")
    why = (
        f"outside the sensors' {line.limit or 'range'}"
        if is_uncovered
        else f"hidden by {line.occluder or 'the scenery'}"
    )
    return f"At {seconds(line.time)} s, {actor} was {line.distance:.0f} m away and {side}, {why}."

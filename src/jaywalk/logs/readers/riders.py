"""Joins a rider and a bicycle or motorcycle that have a box each into one actor."""

import polars as pl

_RIDERS, _MACHINES = ["cyclist", "motorcyclist"], ["bicycle", "motorcycle"]
_FURTHEST_SEAT, _TALLEST = 1.0, 2.2


def with_riders_mounted(boxes: pl.DataFrame) -> pl.DataFrame:
    """Give each ridden machine its rider's kind and height, and the rider's boxes for the times when it has none.

    `boxes` has `bottom`, the height of each box's underside. A rider belongs to the machine that is most often the
    nearest, so passing a parked bicycle changes nothing.
    """
    is_part = pl.col("kind").is_in(_RIDERS + _MACHINES)
    others, boxes = boxes.filter(~is_part), boxes.filter(is_part)
    # Only boxes in neighbouring strips are compared, since a detector may report hundreds in a frame.
    strip = (pl.col("x") / _FURTHEST_SEAT).floor()
    riders = boxes.filter(pl.col("kind").is_in(_RIDERS)).with_columns(strip=strip, rows=pl.len().over("id"))
    machines = boxes.filter(pl.col("kind").is_in(_MACHINES)).select(
        "time", "id", "x", "y", "bottom", pl.len().over("id")
    )
    machines = pl.concat(machines.with_columns(strip=strip + side) for side in (-1, 0, 1))
    apart = ((pl.col("x") - pl.col("x_machine")) ** 2 + (pl.col("y") - pl.col("y_machine")) ** 2).sqrt()
    seats = (
        riders.join(machines, on=["time", "strip"], suffix="_machine")
        .filter(apart < _FURTHEST_SEAT)
        .group_by("id", "id_machine")
        .agg(
            together=pl.len(),
            shorter=pl.min_horizontal("rows", "len").first(),
            apart=apart.mean(),
            rider_kind=pl.col("kind").first(),
            top=(pl.col("bottom") + pl.col("height") - pl.col("bottom_machine")).median().clip(0, _TALLEST),
        )
        .filter(2 * pl.col("together") > pl.col("shorter"))
        .sort(-pl.col("together").cast(pl.Int64), "apart", "id", "id_machine")
        .unique("id", keep="first", maintain_order=True)
    )
    ridden = seats.unique("id_machine", keep="first").select("rider_kind", "top", id="id_machine")
    return (
        boxes.join(seats.select("id", "id_machine"), on="id", how="left", maintain_order="left")
        .with_columns(id=pl.coalesce("id_machine", "id"), is_rider=pl.col("id_machine").is_not_null())
        .join(ridden, on="id", how="left", maintain_order="left")
        .with_columns(
            *(_of_machine(name) for name in ("length", "width")),
            *(pl.col(name).max().over("id", "time") for name in ("visible", "score") if name in boxes.columns),
            kind=pl.coalesce("rider_kind", "kind"),
            height=pl.max_horizontal("top", "height"),
        )
        .filter(~pl.col("is_rider") | (pl.col("is_rider").arg_min() == pl.int_range(pl.len())).over("id", "time"))
        .select(boxes.columns)
        .vstack(others)
    )


def _of_machine(size: str) -> pl.Expr:
    usual = pl.col(size).filter(~pl.col("is_rider")).median().over("id")
    return pl.when("is_rider").then(usual).otherwise(size).alias(size)

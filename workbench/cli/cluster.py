"""The `--cluster` option, which `study` and `train` share."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import NeatbenchError

if TYPE_CHECKING:
    from core.studies.cluster import Cluster

ClusterAddress = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]


def connect(context: typer.Context, address: str | None, workers: int | None) -> "Cluster | None":
    """The cluster that was asked for, if any. It is left when the command ends."""
    if address is None:
        return None
    if workers is not None:
        raise NeatbenchError("Give --workers or --cluster, not both.")
    from core.studies.cluster import Cluster

    cluster = context.with_resource(Cluster(address))
    if not cluster.count:
        print("The cluster has no workers yet. Waiting for them.", file=sys.stderr)
    return cluster

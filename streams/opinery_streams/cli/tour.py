"""The rankings that `demo` prints."""

from collections.abc import Sequence
from heapq import nlargest

import click
import msgspec

from opinery.base.rows import PhotoRow, ProductRow, ResourceRow
from opinery.photos.totals import EVERYWHERE
from opinery.questions.report import ProductQuestion
from opinery_streams.base.settings import Settings
from opinery_streams.cli.output import print_rows, printable
from opinery_streams.cli.waiting import WaitDisplay
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.operations.waiting import wait
from opinery_streams.store import queries
from opinery_streams.store.connection import Store

_ROWS = 5
_TERMS_A_DOMAIN = 3
_CANDIDATES = 20


async def show_rankings(settings: Settings) -> None:
    async with Cluster(settings) as cluster, Store(settings) as store:
        await wait(cluster, store, WaitDisplay(worker_is_starting=True))
        resources = []
        for domain in await queries.domains(store):
            ranked = await queries.domain_resources(store, domain, _CANDIDATES)
            resources += nlargest(_TERMS_A_DOMAIN, ranked, key=lambda row: row.praise + row.complaints)
        _show("What each kind of product uses up, the most discussed first", ResourceRow, resources)
        if resources:
            blamed = max(resources, key=lambda row: row.complaints)
            question = ProductQuestion([blamed.term], worst=True, limit=_ROWS)
            products, _ = await queries.top_products(store, blamed.domain, question)
            _show(f"Most blamed for {blamed.term}", ProductRow, products)
        best = await queries.top_photos(store, "quality", EVERYWHERE, _ROWS, worst=False)
        _show("The best photographs", PhotoRow, best)
        saddest = await queries.top_photos(store, "gs", EVERYWHERE, _ROWS, worst=True)
        _show("The saddest subjects", PhotoRow, saddest)


def _show(title: str, row_type: type[msgspec.Struct], rows: Sequence[msgspec.Struct]) -> None:
    if rows:
        click.secho(f"\n{printable(title)}", bold=True)
        print_rows(row_type, rows, "table")

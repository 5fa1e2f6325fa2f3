"""The rankings that `demo` prints."""

from collections.abc import Sequence

import click
import msgspec

from opinery.base.rows import PhotoRow, ResourceRow
from opinery.questions.products import TopProducts
from opinery.questions.rankings import TopPhotos, TopResources
from opinery_streams.base.settings import Settings
from opinery_streams.cli.output import print_rows, printable
from opinery_streams.cli.product_table import print_products
from opinery_streams.cli.waiting import WaitDisplay
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.operations.waiting import wait
from opinery_streams.store.connection import Store
from opinery_streams.store.source import RedisTotals

_ROWS = 5
_TERMS_A_DOMAIN = 3


async def show_rankings(settings: Settings) -> None:
    async with Cluster(settings) as cluster, Store(settings) as store:
        await wait(cluster, store, WaitDisplay(worker_is_starting=True))
        source = RedisTotals(store)
        resources = await TopResources(limit=_TERMS_A_DOMAIN).answer(source)
        _show("What each kind of product uses up", ResourceRow, resources)
        if resources:
            blamed = max(resources, key=lambda row: row.complaints)
            question = TopProducts(blamed.domain, [blamed.term], worst=True, limit=_ROWS)
            products, _ = await question.answer(source)
            if products:
                click.secho(f"\nMost blamed for {printable(blamed.term)}", bold=True)
                print_products(products)
        best = await TopPhotos("quality", limit=_ROWS).answer(source)
        _show("The best photographs", PhotoRow, best)
        saddest = await TopPhotos("gs", limit=_ROWS, worst=True).answer(source)
        _show("The saddest subjects", PhotoRow, saddest)


def _show(title: str, row_type: type[msgspec.Struct], rows: Sequence[msgspec.Struct]) -> None:
    if rows:
        click.secho(f"\n{printable(title)}", bold=True)
        print_rows(row_type, rows, "table")

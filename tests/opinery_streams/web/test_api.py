import asyncio
import json

import jsonschema
import msgspec
import openapi_spec_validator
import pytest

from opinery import rank_aspects, rank_photos, rank_products, read_aspects, read_comment, read_review, show_aspect
from opinery.base.events import MAX_TEXT_CHARACTERS
from opinery_streams import AsyncClient
from opinery_streams.store.summaries import Summaries
from opinery_streams.web import api
from opinery_streams.web.messages import LAST_OFFSET, AboutSentences, Paging
from tests.support.web import ODD_NAME

INK = {"domain": "printer", "resource": "ink"}


def all_pages(server, name, **query):
    rows, offset = [], 0
    while offset is not None:
        page = server.get(name, limit=4, offset=offset, **query)
        rows, offset = rows + page["rows"], page["next"]
    return rows


@pytest.mark.parametrize(("by", "worst"), [("quality", False), ("gs", True)])
def test_pages_of_photos_add_up_to_the_batch_ranking(site, by, worst):
    wanted = rank_photos(site.history["comments"], by=by, worst=worst)
    assert all_pages(site.server, "photos", by=by, worst=worst) == msgspec.to_builtins(wanted)


@pytest.mark.parametrize(("name", "options"), [("products", {}), ("trends", {"per": "quarter", "since": "2026"})])
def test_pages_of_products_add_up_to_the_batch_ranking(site, name, options):
    reviews = [review for review in site.history["reviews"] if review["domain"] == "printer"]
    wanted = msgspec.to_builtins(rank_products(reviews, "ink", **options).rows)
    assert all_pages(site.server, name, **INK, **options) == wanted


def test_aspects_and_their_sentences_are_those_of_the_batch(site):
    reviews = [review for review in site.history["reviews"] if review["domain"] == "printer"]
    wanted = rank_aspects(reviews)
    assert site.server.get("aspects", domain="printer")["rows"] == msgspec.to_builtins(wanted[:20])
    aspect = wanted[0].aspect
    products = rank_products(reviews, aspect, kind="aspect").rows
    assert all_pages(site.server, "products", domain="printer", aspect=aspect) == msgspec.to_builtins(products)
    for narrower in {}, {"product": products[0].product}, {"since": "2026"}:
        shown = show_aspect(reviews, "printer", aspect, **narrower)
        found = site.server.get("sentences", domain="printer", aspect=aspect, **narrower)
        assert [found["praise"], found["complaints"]] == json.loads(
            msgspec.json.encode([shown.praise, shown.complaints])
        )


def test_periods_add_up_to_their_products(server):
    products = all_pages(server, "products", **INK)
    for query, rows in ({}, products), ({"product": products[-1]["product"]}, products[-1:]):
        periods = all_pages(server, "periods", **INK, **query)
        for field in "reviews", "praise", "complaints":
            assert sum(row[field] for row in periods) == sum(row[field] for row in rows)


def test_sentences_rank_no_products(site, monkeypatch):
    async def ask():
        async with AsyncClient(site.settings) as client:
            return await api.sentences(client, AboutSentences(**INK))

    monkeypatch.delattr(Summaries, "get")
    assert len(asyncio.run(ask()).complaints) == 5


def test_paging_never_offers_an_offset_that_it_would_refuse():
    page = Paging(limit=5, offset=LAST_OFFSET).page(range(2 * LAST_OFFSET))
    assert (len(page.rows), page.next, len(page.notes)) == (5, None, 1)


def test_every_endpoint_answers_as_its_description_says(server):
    described = server.get("openapi.json")
    openapi_spec_validator.validate(described)
    values = {"domain": ODD_NAME, "resource": "ink", "photo": ODD_NAME}
    for path, methods in described["paths"].items():
        ((method, operation),) = methods.items()
        if content := operation["responses"]["200"]["content"].get("application/json"):
            needed = [
                each for each in operation.get("parameters", []) if each["required"] or each["name"] == "resource"
            ]
            query = {each["name"]: values[each["name"]] for each in needed}
            answer = server.ask(path, **query) if method == "get" else server.explain("Nice, but it eats ink.")
            assert answer.status == 200, path
            jsonschema.validate(answer.body, content["schema"] | {"components": described["components"]})


def test_the_longest_text_is_explained(server):
    text = "Lovely, but it eats ink. ".rjust(MAX_TEXT_CHARACTERS, "😀")
    wanted = {"usages": read_review(text), "comment": read_comment(text), "aspects": read_aspects(text)}
    assert server.explain(text).body == msgspec.to_builtins(wanted)
    assert server.explain(text + "!").status == 400


@pytest.mark.parametrize(
    ("status", "path", "options"),
    [
        (400, "/api/photos", {"limit": 1001}),
        (400, "/api/photos", {"offset": -1}),
        (400, "/api/photos", {"by": "size"}),
        (400, "/api/photos", {"misspelt": 1}),
        (400, "/api/resources", {"domain": " "}),
        (400, "/api/products", INK | {"since": "lately"}),
        (400, "/api/sentences", {"domain": "printer"}),
        (
            400,
            "/api/explain",
            {"method": "POST", "body": b'{"text": "\xff"}', "headers": {"Content-Type": "application/json"}},
        ),
        (404, "/api/photo", {"photo": "😀" * 512}),
        (400, "/api/products", INK | {"aspect": "price"}),
        (404, "/api/resources", {"domain": "toaster"}),
        (404, "/api/sentences", INK | {"resource": "cheese"}),
        (404, "/static/../app.py", {}),
        (405, "/api/photos", {"method": "DELETE"}),
        (415, "/api/explain", {"method": "POST", "body": b"text=hello"}),
    ],
)
def test_a_mistake_gets_its_status_and_a_message_in_json(server, status, path, options):
    answer = server.ask(path, **options)
    assert (answer.status, list(answer.body)) == (status, ["error"])
    assert "default-src 'none'" in answer.headers["Content-Security-Policy"]

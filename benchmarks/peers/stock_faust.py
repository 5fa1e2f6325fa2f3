"""The usual way: Faust's `take`, uvloop, VADER or spaCy, a Redis pipeline, and one update per changed key."""

import asyncio
import logging
import os
from collections import Counter

import faust
import uvloop
from redis.asyncio import Redis

PREFIX, KIND = os.environ["OPINERY_PREFIX"], os.environ["PEER_KIND"]

if os.environ["PEER_SCORER"] == "vader":
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    vader = SentimentIntensityAnalyzer()

    def score(texts):
        return [vader.polarity_scores(text)["compound"] for text in texts]
else:
    import spacy

    from opinery_streams.downloads.pipeline import ensure_spacy_pipeline

    ensure_spacy_pipeline("en_core_web_sm", print)
    nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner"])

    def score(texts):
        return [len({token.lemma_ for token in doc if token.tag_ == "JJ"}) for doc in nlp.pipe(texts)]


async def main():
    app = faust.App(
        f"{PREFIX}.peer",
        broker=f"kafka://{os.environ['OPINERY_KAFKA']}",
        loop=asyncio.get_running_loop(),
        web_enabled=False,
        topic_disable_leader=True,
        stream_buffer_maxsize=10_000,
        broker_max_poll_records=1000,
    )
    redis, scores = Redis.from_url(os.environ["OPINERY_REDIS"]), app.topic(f"{PREFIX}.scores")

    @app.agent(app.topic(f"{PREFIX}.{KIND}"), name="peer")
    async def agent(stream):
        async for events in stream.take(1000, within=0.1):
            changes = Counter()
            for event, value in zip(events, score([event["text"] for event in events]), strict=True):
                changes[event.get("photo") or event["domain"]] += value
            pipeline = redis.pipeline(transaction=False)
            for key, change in changes.items():
                pipeline.zincrby(f"{PREFIX}:ranking", change, key)
            for key, total in zip(changes, await pipeline.execute(), strict=True):
                await scores.send(key=key, value={"key": key, "score": total})
            await redis.incrby(f"{PREFIX}:done", len(events))

    await app.start()
    await app.wait_until_stopped()


logging.basicConfig(level=logging.ERROR)
uvloop.run(main())

"""Plants faults at exact steps of a worker's work. `install` runs in the worker's process.

A trap is a file named for a step and an action. The first worker to reach that step claims it by renaming it.
"""

import os
import signal
from pathlib import Path

EVENT_STEPS = "read", "dead-letter-sent", "changes-prepared", "applied"
RESULT_STEPS = "ranking-solved", "scores-derived", "scores-stored", "scores-sent", "scores-committed", "marks-cleared"
STEPS = *EVENT_STEPS, *RESULT_STEPS
REPLIES = "redis-events", "redis-scores", "redis-ranking", "redis-marks", "kafka-produce", "kafka-commit"


def patch(folder):
    """For `Deployment.start_worker`."""
    return f"import runpy; runpy.run_path({__file__!r})['install']({str(folder)!r})"


def arm(folder, step, action):
    (folder / f"{step}.{action}").touch()


def caught(folder, step, action):
    """The pid of the worker that has sprung the trap, once."""
    for claim in folder.glob(f"{step}.{action}.*"):
        claim.unlink()
        return int(claim.suffix[1:])
    return None


def install(folder):
    import aiokafka.client
    import redis
    from aiokafka.errors import KafkaConnectionError
    from aiokafka.protocol.produce import ProduceRequest
    from aiokafka.protocol.transaction import EndTxnRequest

    from opinery_streams.agents import events, ranking, updates
    from opinery_streams.store.connection import Transaction

    def claim(name):
        try:
            Path(folder, name).rename(Path(folder, f"{name}.{os.getpid()}"))
        except FileNotFoundError:
            return False
        return True

    def reach(step):
        for action, number in ("kill", signal.SIGKILL), ("freeze", signal.SIGSTOP):
            if claim(f"{step}.{action}"):
                os.kill(os.getpid(), number)

    def around(owner, name, before=None, after=None):
        original = getattr(owner, name)

        async def wrapped(*arguments, **options):
            if before:
                before(*arguments)
            result = await original(*arguments, **options)
            if after:
                after(*arguments)
            return result

        setattr(owner, name, wrapped)

    def has_records(bundle):
        return any(each.records for each in bundle.slices)

    def writes(transaction, command, key_end):
        return any(each[0] == command and each[1].endswith(key_end) for each in transaction._writes)

    def redis_replied(transaction):
        if writes(transaction, "SREM", "updates:taken"):
            reach("marks-cleared")
        for reply, write in {
            "redis-events": ("HSET", "_positions"),
            "redis-scores": ("ZADD", "photos:po"),
            "redis-ranking": ("SREM", "ranking:taken"),
            "redis-marks": ("SREM", "updates:taken"),
        }.items():
            if writes(transaction, *write) and claim(f"{reply}.lose"):
                raise redis.ConnectionError("the reply was lost")

    def kafka_replied(_client, _node, request):
        for reply, kind in ("kafka-produce", ProduceRequest), ("kafka-commit", EndTxnRequest):
            if isinstance(request, kind) and claim(f"{reply}.lose"):
                raise KafkaConnectionError("the reply was lost")

    agent = events.EventAgent
    around(agent, "apply", before=lambda _, bundle, __: has_records(bundle) and reach("read"))
    around(events, "send_all", after=lambda *_: reach("dead-letter-sent"))
    around(agent, "_write", after=lambda _, __, bundle, ___: has_records(bundle) and reach("changes-prepared"))
    around(agent, "_commit", after=lambda _, bundle, *__: has_records(bundle) and reach("applied"))
    around(ranking, "write_ranking", before=lambda *_: reach("ranking-solved"))
    around(updates, "write_photos", after=lambda *_: reach("scores-derived"))
    around(updates, "_send", before=lambda *_: reach("scores-stored"), after=lambda *_: reach("scores-committed"))
    around(updates, "send_all", after=lambda *_: reach("scores-sent"))
    around(Transaction, "commit", after=redis_replied)
    around(aiokafka.client.AIOKafkaClient, "send", after=kafka_replied)

"""A Redis primary and its replica behind one address, and the two ways in which the replica takes over.

A run gives the rig a stack whose Redis is such a pair, and may then play `FAILOVERS`:

    with Stack(folder / "stack") as plain, with_redis_pair(plain, folder / "pair") as stack, Rig(stack, ...) as rig:
        planned_failover(rig)

`rig.stack.redis` is whichever server is the primary, so the other faults of Redis work too. Play at most one fault of
Redis at a time: a failover belongs in the same list as they do.
"""

import copy
import time
from contextlib import ExitStack, contextmanager

import redis

from opinery_streams.local.servers import Redis
from opinery_streams.local.service import HOST
from tests.support.deployment import wait_for
from tests.support.proxy import Proxy


class _Member(Redis):
    def __init__(self, folder):
        super().__init__(folder, None, lambda _: None)
        self.client = redis.Redis(HOST, self.port, decode_responses=True)

    def _command(self):
        return [*super()._command(), "--repl-diskless-sync-delay", "0"]

    def replication(self):
        return self.client.info("replication")


class RedisPair(ExitStack):
    """Stands for its primary wherever one server is expected."""

    def __init__(self, folder):
        super().__init__()
        folder.mkdir(parents=True, exist_ok=True)
        self.primary, self.replica = _Member(folder / "a"), _Member(folder / "b")

    def __enter__(self):
        with ExitStack() as held:
            for member in self.primary, self.replica:
                held.callback(member.kill)
                member.start()
            self.replicate()
            self.proxy = held.enter_context(Proxy(self.primary.port))
            self.url = f"redis://{HOST}:{self.proxy.port}/0"
            self.push(held.pop_all())
        return self

    def __getattr__(self, name):
        return getattr(self.primary, name)

    def replicate(self):
        """Returns once the replica has all that the primary had at the call."""
        self.replica.client.replicaof(HOST, self.primary.port)

        def is_linked():
            primary, replica = self.primary.replication(), self.replica.replication()
            return (
                replica["master_link_status"] == "up"
                and replica["master_replid"] == primary["master_replid"]
                and primary.get("slave0", {}).get("state") == "online"
            )

        wait_for(is_linked)
        written = self.primary.replication()["master_repl_offset"]
        wait_for(lambda: self.replica.replication()["master_repl_offset"] >= written)

    def hand_over(self):
        """Redis's FAILOVER. The old primary stays up as a replica, and the address still leads to it."""
        self.replicate()
        self.primary.client.execute_command("FAILOVER")
        wait_for(lambda: self.primary.replication()["master_failover_state"] == "no-failover")
        assert (self.primary.replication()["role"], self.replica.replication()["role"]) == ("slave", "master")

    def detach_replica(self):
        """It gets no more writes, and both servers take themselves for the primary."""
        self.replicate()
        self.replica.client.replicaof("NO", "ONE")

    def move_address(self):
        self.primary, self.replica = self.replica, self.primary
        self.proxy.target = self.primary.port


@contextmanager
def with_redis_pair(stack, folder):
    """A copy of a running stack, with the same Kafka."""
    with RedisPair(folder) as pair:
        paired = copy.copy(stack)
        paired.redis, paired.redis_url = pair, pair.url
        yield paired


def planned_failover(rig):
    pair = rig.stack.redis
    pair.hand_over()
    time.sleep(rig.rng.uniform(0, 2))  # the address follows late
    pair.move_address()
    rig.redis.connection_pool.disconnect(inuse_connections=False)  # the rig's own client is a plain one


def unplanned_failover(rig):
    """The primary dies with writes that its replica never got, and comes back as the replica."""
    pair = rig.stack.redis
    pair.detach_replica()
    time.sleep(rig.rng.uniform(0.5, 3))
    pair.primary.kill()
    time.sleep(rig.rng.uniform(0, 2))
    pair.move_address()
    pair.replica.start()
    pair.replicate()


FAILOVERS = [planned_failover, unplanned_failover]

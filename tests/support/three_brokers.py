"""A Kafka of three brokers and a controller, with a Redis beside it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from opinery_streams.local.servers import Kafka, Redis, new_cluster_id
from opinery_streams.local.service import HOST, free_port

_SHARED = """
controller.quorum.voters=0@{controller}
offsets.topic.replication.factor=3
transaction.state.log.replication.factor=3
transaction.state.log.min.isr=2
log.flush.interval.messages=9223372036854775807
log.cleaner.backoff.ms=100
replica.lag.time.max.ms=10000
"""
_CONTROLLER = """
process.roles=controller
node.id=0
listeners=CONTROLLER://{controller}
advertised.listeners=CONTROLLER://{controller}
"""
# Whoever comes in at the fixed port is sent on to the one that can move, as by a load balancer.
_BROKER = """
process.roles=broker
node.id={number}
listeners=ENTRY://{entry},PLAINTEXT://{advertised}
advertised.listeners=ENTRY://{advertised},PLAINTEXT://{advertised}
listener.security.protocol.map=ENTRY:PLAINTEXT,PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
"""


class _Node(Kafka):
    def __init__(self, folder, number, controller=None):
        super().__init__(folder / f"kafka-{number}", None, lambda _: None)
        self.number, self.advertised_port = number, free_port()
        self.controller = controller or self
        self.cluster_id = controller.cluster_id if controller else new_cluster_id()

    def _cluster_id(self):
        return self.cluster_id

    def _properties(self, broker, controller):
        own = (_SHARED + (_BROKER if self.number else _CONTROLLER)).format(
            controller=f"{HOST}:{self.controller.port}",
            number=self.number,
            entry=broker,
            advertised=f"{HOST}:{self.advertised_port}",
        )
        return super()._properties(broker, controller) + own


class ThreeBrokers(ExitStack):
    """In place of a `Stack`. The controller is apart, so that two brokers can be down at once."""

    def __init__(self, folder):
        super().__init__()
        folder.mkdir(parents=True, exist_ok=True)
        self.controller = _Node(folder, 0)
        self.brokers = [_Node(folder, number, self.controller) for number in (1, 2, 3)]
        self.redis = Redis(folder / "redis", None, lambda _: None)
        self.kafka_address = ",".join(f"{HOST}:{broker.port}" for broker in self.brokers)
        self.redis_url = f"redis://{HOST}:{self.redis.port}/0"
        for server in self.controller, *self.brokers, self.redis:
            self.callback(server.kill)

    def __enter__(self):
        self.redis.start()
        return self

    def start_kafka(self, brokers=None):
        """Whichever are down, of all brokers or of these."""
        servers = [self.controller, *(brokers or self.brokers)]
        for server in servers:
            server.launch()
        for server in servers:
            server.wait_until_ready()

    def change_addresses(self, swap=False):
        """Every broker at once, so that none is left to tell a client where the others went."""
        with ThreadPoolExecutor() as pool:
            list(pool.map(_Node.stop, self.brokers))
        old = [broker.advertised_port for broker in self.brokers]
        for index, broker in enumerate(self.brokers):
            broker.advertised_port = old[index - 1] if swap else free_port()
        self.start_kafka()

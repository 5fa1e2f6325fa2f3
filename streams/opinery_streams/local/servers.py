"""How one Kafka node and one Redis are set up."""

import base64
import uuid
from pathlib import Path

from opinery_streams.downloads import programs
from opinery_streams.downloads.process import Child
from opinery_streams.local.service import HOST, Service, free_port

_JAVA_OPTIONS = [
    "-Xms64m",
    "-Xmx512m",
    "-XX:+UseSerialGC",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:TieredStopAtLevel=1",  # the optimising compiler would take a core from the workers
    "-XX:-UsePerfData",  # a killed JVM would leave a file in /tmp
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd HH:mm:ss.SSS",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info",  # it writes the ready line
]

_KAFKA_PROPERTIES = """\
# Written again at each start.
process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://{broker},CONTROLLER://{controller}
advertised.listeners=PLAINTEXT://{broker}
controller.listener.names=CONTROLLER
controller.quorum.voters=1@{controller}
log.dirs=data
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
transaction.state.log.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
group.initial.rebalance.delay.ms=0
# For a topic that a producer makes before any worker has. The default forgets after a week.
log.retention.ms=-1
# Kafka counts on replicas to outlive a power cut, and here there are none.
log.flush.interval.messages=1
# After a crash, the broker can't register again until its old session has expired.
broker.session.timeout.ms=3000
broker.heartbeat.interval.ms=300
# The default is a quarter of the heap.
log.cleaner.dedupe.buffer.size=33554432
"""


def new_cluster_id() -> str:
    return base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")


class Kafka(Service):
    name = "Kafka"
    _setting = "OPINERY_KAFKA"
    _ready_line = b"Kafka Server started"

    def _command(self) -> list[str | Path]:
        java = programs.java(self._report)
        jvm: list[str | Path] = [java, *_JAVA_OPTIONS, "-cp", programs.kafka_jars(java, self._report) / "*"]
        properties = self.folder / "server.properties"
        properties.write_text(self._properties(f"{HOST}:{self.port}", f"{HOST}:{free_port()}"))
        if not (self.folder / "data/meta.properties").exists():
            self._format(jvm, properties)
        return [*jvm, "kafka.Kafka", properties]

    def _properties(self, broker: str, controller: str) -> str:
        return _KAFKA_PROPERTIES.format(broker=broker, controller=controller)

    def _cluster_id(self) -> str:
        return new_cluster_id()

    def _format(self, jvm: list[str | Path], properties: Path) -> None:
        argv = [*jvm, "kafka.tools.StorageTool", "format", f"--cluster-id={self._cluster_id()}", "-c", properties]
        with Child(argv, log=self.log, cwd=self.folder) as tool:
            if tool.wait() != 0:
                raise self._failure("could not prepare its data folder")


class Redis(Service):
    name = "Redis"
    _setting = "OPINERY_REDIS"
    _ready_line = b"Ready to accept connections"

    def _command(self) -> list[str | Path]:
        return [
            programs.redis_server(self._report),
            *("--bind", HOST, "--port", str(self.port)),
            *("--appendonly", "yes", "--save", ""),
            *("--maxmemory-policy", "noeviction"),
        ]

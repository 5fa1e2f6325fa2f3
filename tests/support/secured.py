"""A Kafka and a Redis that want TLS and logins, set up as docs/security.md tells an administrator to."""

import re
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import trustme
from confluent_kafka import admin as kafka
from cryptography.hazmat.primitives import serialization

from opinery_streams.local.servers import Kafka, Redis
from opinery_streams.local.service import HOST, free_port
from tests.support.deployment import wait_for

MANUAL = (Path(__file__).parents[2] / "docs/security.md").read_text()
PASSWORD = "hunter2/@?#%:ü"
USERS = "worker", "publisher", "reader"


def manual_section(title, prefix=""):
    return MANUAL.split(f"# {title}\n")[1].split("\n#")[0].replace("<p>", prefix)


def manual_rows(title, prefix, columns):
    lines = manual_section(title, prefix).splitlines()
    rows = [line.strip("|").split("|") for line in lines if line.startswith("| `")]
    return [row for row in rows if len(row) == columns]


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def topic_settings(text):
    return dict(re.findall(r"`([a-z.]+)=([^`]+)`", text))


def done(futures):
    return [future.result() for future in futures.values()]


class RedisWith(Redis):
    def __init__(self, folder, *arguments):
        super().__init__(folder, None, print)
        self._arguments = arguments

    def _command(self):
        return [*super()._command(), *map(str, self._arguments)]


class SecuredKafka(Kafka):
    """Its plain port is the administrator's. MISNAMED advertises a name that is not in its certificate."""

    def __init__(self, folder):
        super().__init__(folder, None, print)
        self.addresses = {name: f"{HOST}:{free_port()}" for name in ("SASL_SSL", "SASL_PLAINTEXT", "SSL", "MISNAMED")}

    def _properties(self, broker, controller):
        listeners = ",".join(f"{name}://{at}" for name, at in (self.addresses | {"PLAINTEXT": broker}).items())
        protocols = ",".join(f"{name}:{name}" for name in ("SASL_SSL", "SASL_PLAINTEXT", "SSL", "PLAINTEXT"))
        scram = "org.apache.kafka.common.security.scram.ScramLoginModule required;"
        escaped = PASSWORD.replace("ü", r"\u00fc")
        plain = f'org.apache.kafka.common.security.plain.PlainLoginModule required user_publisher="{escaped}";'
        return super()._properties(broker, controller) + "\n".join(
            [
                f"listeners={listeners},CONTROLLER://{controller}",
                f"advertised.listeners={listeners.replace(f'MISNAMED://{HOST}', 'MISNAMED://localhost')}",
                f"listener.security.protocol.map={protocols},MISNAMED:SSL,CONTROLLER:PLAINTEXT",
                "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users=User:ANONYMOUS",
                *("ssl.keystore.type=PEM", "ssl.keystore.location=../server.pem"),
                *("ssl.truststore.type=PEM", "ssl.truststore.location=../ca.pem"),
                *("ssl.client.auth=required", "ssl.principal.mapping.rules=RULE:.*CN=([a-z]+).*/$1/"),
                "sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
                "listener.name.sasl_plaintext.sasl.enabled.mechanisms=SCRAM-SHA-512",
                f"listener.name.sasl_plaintext.scram-sha-512.sasl.jaas.config={scram}",
                f"listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config={scram}",
                f"listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config={scram}",
                f"listener.name.sasl_ssl.plain.sasl.jaas.config={plain}",
                "log.cleaner.backoff.ms=200",
            ]
        )


class SecuredStack(ExitStack):
    """`kafka_address` and `redis_url` are the administrator's."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.kafka, self.redis_tls_port = folder, SecuredKafka(folder / "kafka"), free_port()
        self.redis = RedisWith(
            folder / "redis",
            *("--tls-port", self.redis_tls_port, "--tls-ca-cert-file", "../ca.pem", "--requirepass", "admin"),
            *("--tls-cert-file", "../server.pem", "--tls-key-file", "../server.pem"),
        )
        self.kafka_address, self.redis_url = f"{HOST}:{self.kafka.port}", f"redis://:admin@{HOST}:{self.redis.port}/0"

    def start(self):
        self._write_files()
        for server in self.kafka, self.redis:
            self.callback(server.kill)
            server.start()
        self.admin = kafka.AdminClient({"bootstrap.servers": self.kafka_address, "log_level": 0})
        for mechanism in kafka.ScramMechanism.SCRAM_SHA_256, kafka.ScramMechanism.SCRAM_SHA_512:
            info = kafka.ScramCredentialInfo(mechanism, 4096)
            users = [kafka.UserScramCredentialUpsertion(user, info, PASSWORD.encode()) for user in USERS]
            done(self.admin.alter_user_scram_credentials(users))

    def file(self, name):
        return str(self.folder / name)

    def settings(self, deployment, user, **changes):
        secured = {
            "kafka": self.kafka.addresses["SASL_SSL"],
            "redis": f"rediss://{HOST}:{self.redis_tls_port}/0",
            **{"redis_cert": self.file("client.crt"), "redis_key": self.file("client.key")},
            **dict.fromkeys(["kafka_ca", "redis_ca"], self.file("ca.pem")),
            **dict.fromkeys(["kafka_user", "redis_user"], user),
            **dict.fromkeys(["kafka_password_file", "redis_password_file"], self.file("password")),
        }
        return replace(deployment.settings, **secured | changes)

    def make_topics(self, prefix):
        size = topic_settings(manual_section("Topics"))["max.message.bytes"]
        topics = [
            kafka.NewTopic(name, int(count.split(",")[0]), config=topic_settings(config) | {"max.message.bytes": size})
            for names, count, config in manual_rows("Topics", prefix, 3)
            for name in quoted(names)
        ]
        done(self.admin.create_topics(topics))

    def grant(self, deployment, without=()):
        """`without` holds (user, name) pairs."""
        acls = [
            kafka.AclBinding(
                quoted(resource)[0].replace("-", "_"),
                *(name, "literal", f"User:{user}", "*", operation.replace("Configs", "_Configs"), "allow"),
            )
            for users, resource, names, operations in manual_rows("Kafka's ACLs", deployment.prefix, 4)
            for user in quoted(users)
            for name in quoted(names)
            for operation in quoted(operations)
            if (user, name.removeprefix(f"{deployment.prefix}.")) not in without
        ]
        done(self.admin.create_acls(acls))
        anything = kafka.AclBindingFilter("any", None, "any", None, None, "any", "any")
        wait_for(lambda: set(acls) <= set(self.admin.describe_acls(anything).result()))
        for line in re.findall(r"^ACL .*", manual_section("Redis's users", deployment.prefix), re.MULTILINE):
            deployment.redis.execute_command(*line.replace("PASSWORD", PASSWORD).split())

    def _write_files(self):
        authority, stranger = trustme.CA(), trustme.CA()
        authority.cert_pem.write_to_path(self.file("ca.pem"))
        stranger.cert_pem.write_to_path(self.file("stranger-ca.pem"))
        stranger.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(self.file("stranger.pem"))
        server, client = authority.issue_cert(HOST), authority.issue_cert(HOST, common_name="publisher")
        client.cert_chain_pems[0].write_to_path(self.file("client.crt"))
        files = {
            "server.pem": _pkcs8(server, serialization.NoEncryption()) + server.cert_chain_pems[0].bytes(),
            "client.key": client.private_key_pem.bytes(),
            "encrypted.key": _pkcs8(client, serialization.BestAvailableEncryption(b"hunter2")),
            "password": f"{PASSWORD}\r\n".encode(),
            "wrong-password": b"hunter2\n",
            "not-utf-8": b"hunter2\xff",
        }
        for name, content in files.items():
            (self.folder / name).write_bytes(content)


def _pkcs8(certificate, encryption):
    key = serialization.load_pem_private_key(certificate.private_key_pem.bytes(), None)
    return key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, encryption)

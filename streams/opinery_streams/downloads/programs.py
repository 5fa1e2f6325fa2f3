"""Finds Redis, Java and Maven on PATH or installs them, and fetches Kafka's jars."""

import os
import re
import shutil
import ssl
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from opinery_streams.downloads.cache import Download, Report
from opinery_streams.downloads.truststore import java_keystore

KAFKA_VERSION = "4.2.1"

_REDIS = Download("redis", "Redis", "put redis-server 7 or later on PATH")
_JAVA = Download("java", "Java", "put java 17 or later on PATH")
_MAVEN = Download("maven", "Maven", "put mvn 3.6 or later on PATH")


def from_conda_forge(download: Download, action: Literal["install", "unpack"], spec: str, report: Report) -> Path:
    argv = [sys.executable, "-P", str(Path(__file__).with_name("conda.py")), action, spec, "."]
    return download.fetch(argv, report)


def redis_server(report: Report) -> Path:
    return (
        _on_path("redis-server", (7, 0))
        or from_conda_forge(_REDIS, "install", "redis-server >=7,<9", report) / "bin/redis-server"
    )


def java(report: Report) -> Path:
    return (
        _on_path("java", (17, 0)) or from_conda_forge(_JAVA, "install", "openjdk >=17,<26", report) / "lib/jvm/bin/java"
    )


def kafka_jars(java: Path, report: Report, artifact: str = "kafka_2.13") -> Path:
    """The folder of the broker's jars, or of another part of Kafka.

    Maven fetches them, since it honours the user's mirrors and proxies.
    """
    advice = "name your proxy or mirror in ~/.m2/settings.xml"
    download = Download(f"{artifact}-{KAFKA_VERSION}", f"Apache Kafka {KAFKA_VERSION}", advice)
    if download.complete:
        return download.folder
    # Maven is to run on the Java that we have checked, whatever JAVA_HOME says.
    env = {**os.environ, "JAVA_HOME": "", "PATH": os.pathsep.join([str(java.parent), *os.get_exec_path()])}
    maven = _on_path("mvn", (3, 6), env) or from_conda_forge(_MAVEN, "unpack", "maven >=3.9,<4", report) / "bin/mvn"
    argv: list[str | Path] = [
        maven,
        "--batch-mode",
        "--strict-checksums",
        "--update-snapshots",  # or Maven remembers a failed download for a day
        "--file",
        Path(__file__).with_name("pom.xml"),
        "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies",
        "-DincludeScope=runtime",
        f"-Dkafka.artifact={artifact}",
        f"-Dkafka.version={KAFKA_VERSION}",
        f"-DoutputDirectory={download.folder}",
        f"-DmarkersDirectory={download.folder}",
    ]
    # Java ignores HOME, and the home that it finds instead may not exist, as for a service's account.
    env["JDK_JAVA_OPTIONS"] = f'"-Duser.home={Path.home()}" {env.get("JDK_JAVA_OPTIONS", "")}'
    with tempfile.NamedTemporaryFile(buffering=0) as trusted:
        authorities = ssl.create_default_context().get_ca_certs(binary_form=True)
        if authorities and java.is_relative_to(_JAVA.folder):
            trusted.write(java_keystore(authorities))
            env["MAVEN_OPTS"] = f"-Djavax.net.ssl.trustStore={trusted.name} {env.get('MAVEN_OPTS', '')}"
        return download.fetch(argv, report, env)


def _on_path(name: str, oldest: tuple[int, int], env: Mapping[str, str] | None = None) -> Path | None:
    """The program, if PATH has one that works and is recent enough. macOS has a `java` that only fails."""
    program = shutil.which(name)
    if program is None:
        return None
    answer = subprocess.run([program, "--version"], capture_output=True, env=env, check=False)
    version = re.search(rb"[ =](\d+)(?:\.(\d+))?", answer.stdout)
    if answer.returncode == 0 and version and (int(version[1]), int(version[2] or 0)) >= oldest:
        return Path(program).absolute()
    return None

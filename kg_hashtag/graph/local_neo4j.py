"""A real Neo4j on loopback, fetched from Maven Central, for machines without Docker."""

import os
import secrets
import shutil
import socket
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import platformdirs
from filelock import FileLock

from kg_hashtag.errors import GraphError

VERSION = "5.26.30"
LOOPBACK = "127.0.0.1"
START_SECONDS = 300

_POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>kg-hashtag</groupId><artifactId>neo4j</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version>
  </dependency></dependencies>
</project>
"""
_CONFIGURATION = """server.bolt.enabled=true
server.bolt.listen_address={address}
server.bolt.advertised_address={address}
server.http.enabled=false
server.memory.pagecache.size={memory}m
dbms.security.auth_enabled=true
dbms.security.allow_csv_import_from_file_urls=false
dbms.usage_report.enabled=false
client.allow_telemetry=false
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
"""
_OPENED_PACKAGES = ("java.nio", "java.io", "sun.nio.ch")


def missing_tools() -> list[str]:
    needed = ["java"] if _jars().is_dir() else ["java", "mvn"]
    return [tool for tool in needed if not shutil.which(tool)]


class LocalNeo4j:
    """Runs for the length of a `with` block. Its data and its password stay in `folder`."""

    def __init__(self, folder: Path, port: int, megabytes: int) -> None:
        """The heap and the page cache each get `megabytes`."""
        self.folder, self.port, self._megabytes = folder.resolve(), port, megabytes
        self.uri = f"bolt://{LOOPBACK}:{port}"
        self.password_file = self.folder / "password"
        self.log = self.folder / "console.log"

    def __enter__(self) -> Self:
        if missing := missing_tools():
            raise GraphError(
                f"Cannot start Neo4j without {' and '.join(missing)}."
                " Install Java 17 or 21 and Maven, or use compose.yaml."
            )
        try:
            socket.create_server((LOOPBACK, self.port)).close()
        except OSError as error:
            raise GraphError(f"Port {self.port} is in use. Choose another with --port.") from error
        try:
            _fetch_jars()
            self._configure()
            self.start()
        except OSError as error:
            raise GraphError(f"Cannot start Neo4j: {error}.") from error
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()

    def start(self) -> None:
        """Return once the server takes connections."""
        self.process = self._java(
            "org.neo4j.server.CommunityEntryPoint",
            f"--home-dir={self.folder}",
            f"--config-dir={self.folder / 'conf'}",
            "--console-mode",
        )
        deadline = time.monotonic() + START_SECONDS
        try:
            while b"Started." not in self.log.read_bytes():
                if self.process.poll() is not None or time.monotonic() > deadline:
                    raise self._failure()
                time.sleep(0.1)
        except BaseException:
            self.__exit__()
            raise

    def _configure(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.folder / "conf").mkdir(exist_ok=True)
        (self.folder / "conf" / "neo4j.conf").write_text(
            _CONFIGURATION.format(address=f"{LOOPBACK}:{self.port}", memory=self._megabytes)
        )
        if self.password_file.exists():
            return
        # Java reads `@file` as arguments, which keeps the password out of the process list.
        password, arguments = secrets.token_hex(16), self.folder / "arguments"
        arguments.write_text(f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
        failed = self._java(f"@{arguments.name}").wait()
        arguments.unlink()
        if failed:
            raise self._failure()
        self.password_file.touch(mode=0o600)
        self.password_file.write_text(password)

    def _java(self, *arguments: str) -> "subprocess.Popen[bytes]":
        opens = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED_PACKAGES]
        command = ["java", *opens, f"-Xmx{self._megabytes}m", "-cp", str(_jars() / "*"), *arguments]
        environment = os.environ | {
            "NEO4J_HOME": str(self.folder),
            "NEO4J_CONF": str(self.folder / "conf"),
        }
        with self.log.open("wb") as log:
            return subprocess.Popen(
                command, cwd=self.folder, env=environment, stdout=log, stderr=log
            )

    def _failure(self) -> GraphError:
        return GraphError(f"Neo4j did not start; it needs Java 17 or 21. See {self.log}.")


def _jars() -> Path:
    return platformdirs.user_cache_path("kg-hashtag") / f"neo4j-{VERSION}"


def _fetch_jars() -> None:
    jars = _jars()
    jars.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{jars}.lock"), TemporaryDirectory(dir=jars.parent) as scratch:
        if jars.is_dir():
            return
        Path(scratch, "pom.xml").write_text(_POM)
        goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=lib"]
        command = [str(shutil.which("mvn")), "--batch-mode", "--quiet", *goal]
        maven = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if maven.returncode:
            cause = (maven.stdout + maven.stderr).strip().partition("\n")[0]
            raise GraphError(f"Maven could not fetch Neo4j. Check the network: {cause}")
        Path(scratch, "lib").rename(jars)

"""The containers of deployments/compose.replicas.yaml, and what can be done to them."""

from contextlib import contextmanager

import httpx2

from tests.support.docker import DEPLOYMENTS, Compose, docker, inspect, readiness, url_of
from tests.support.panel import PASSWORD, Panel
from tests.support.parts import ROOT, wait_for

# Gives an address a hardware address that nobody has, or takes that back. Packets to it then vanish, with no error.
_NEIGHBOUR = """
import fcntl, socket, struct, sys
request = {"lose": 0x8955, "find": 0x8953}[sys.argv[1]]  # SIOCSARP, SIOCDARP
address = struct.pack("H2x4s8x", socket.AF_INET, socket.inet_aton(sys.argv[2]))
nobody, complete_and_permanent = struct.pack("H14s", 1, bytes([2, 0, 0, 0, 0, 1])), 6
fcntl.ioctl(socket.socket(), request, address + nobody + struct.pack("i16x16s", complete_and_permanent, b"eth0"))
"""


class Replica:
    def __init__(self, container):
        self.container, self.url = container, url_of(container)

    def wait_until_ready(self):
        wait_for(lambda: readiness(self.url) == 200, f"{self.container} to be ready", 300, pause=0.25)

    def start(self):
        docker("start", self.container)
        self.url = url_of(self.container)
        self.wait_until_ready()

    def stop(self):
        docker("stop", self.container)
        assert inspect(self.container)["State"]["ExitCode"] == 0, docker("logs", "--tail", 20, self.container).stderr

    @contextmanager
    def cut_off_from(self, container):
        (network,) = inspect(container)["NetworkSettings"]["Networks"].values()
        # The replica itself has no right to change its network.
        beside = ["--network", f"container:{self.container}", "--cap-add", "NET_ADMIN", "--user", 0]
        image = inspect(self.container)["Image"]
        command = ["run", "--rm", *beside, "--entrypoint", "python", image, "-S", "-c", _NEIGHBOUR]
        docker(*command, "lose", network["IPAddress"])
        yield
        docker(*command, "find", network["IPAddress"])


class Cluster:
    def __init__(self, compose):
        self.url, self.database = compose.url, compose.container("database")
        self.replicas = [Replica(compose.container("memport", number)) for number in (1, 2, 3)]
        panel = Panel(self, "admin")
        panel.do("workspaces/add", name="main")
        self.key = panel.member("dev", main="read-write")

    def http(self):
        return httpx2.Client(base_url=self.url, trust_env=False, timeout=120)

    def command(self, *arguments):
        return docker("exec", self.replicas[0].container, "mem-port", *arguments).stdout

    def export(self):
        headers = {"library-id": "main", "authorization": f"Bearer {self.key}"}
        return httpx2.get(f"{self.url}/export", headers=headers, trust_env=False, timeout=900).raise_for_status().json()


@contextmanager
def running_cluster(database):
    files = [DEPLOYMENTS / f"compose.{name}.yaml" for name in (database, "replicas")]
    passwords = {"DB_PASSWORD": "db-secret", "ADMIN_PASSWORD": PASSWORD}
    with Compose(*files, ROOT / "tests" / "compose.replicas.yaml", **passwords) as compose:
        compose.up()
        yield Cluster(compose)

"""Asks the system whose socket is at the other end of a connection over loopback."""

import os
import platform
import socket
import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal

import psutil

Endpoint = tuple[str, int]
Whose = Literal["owner", "other", "unknown"]

# From linux/sock_diag.h and linux/inet_diag.h.
_NETLINK_SOCK_DIAG, _BY_FAMILY, _REQUEST, _ANY = 4, 20, 1, 0xFFFFFFFF
_HEADER, _QUERY, _ENDS = struct.Struct("=IHHII"), struct.Struct("=BBBxI"), struct.Struct("!HH16s16s")
_USER_AND_INODE = struct.Struct("=64xII")
# Starts an IPv4 address on an IPv6 socket.
_MAPPED = bytes(10) + b"\xff\xff"
_WINDOWS_SYSTEM = "NT AUTHORITY\\SYSTEM"


def whose(client: Endpoint, server: Endpoint) -> Whose:
    """`owner` is this process's user, or root. It blocks."""
    with suppress(OSError, struct.error, psutil.Error):
        if sys.platform != "linux":
            return by_process(client, server)
        # Reading the table takes a hundred times as long, but not every kernel can be asked.
        user, inode = asked_of_the_kernel(client, server) or read_in_the_table(client, server) or (0, 0)
        # A socket that was closed at once has no inode, and shows root whoever made it.
        if inode and user == os.geteuid():
            return "owner"
        # Under WSL, root relays the connections of every Windows account.
        if inode and (user or "microsoft" not in platform.release().lower()):
            return "other" if user else "owner"
    return "unknown"


def _family(end: Endpoint) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in end[0] else socket.AF_INET


def asked_of_the_kernel(client: Endpoint, server: Endpoint) -> tuple[int, int] | None:
    """The user and the inode of the client's socket."""
    ends = _ENDS.pack(client[1], server[1], *(socket.inet_pton(_family(end), end[0]) for end in (client, server)))
    query = _QUERY.pack(_family(client), socket.IPPROTO_TCP, 0, _ANY) + ends + struct.pack("=III", 0, _ANY, _ANY)
    with suppress(OSError), socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(_HEADER.pack(_HEADER.size + len(query), _BY_FAMILY, _REQUEST, 1, 0) + query)
        answer = kernel.recv(4096)
        found = answer[_HEADER.size :]
        # With no such connection, it answers with an error, or with a listener on the client's port.
        if _HEADER.unpack_from(answer)[1] == _BY_FAMILY and found[4:8] == ends[:4]:
            return _USER_AND_INODE.unpack_from(found)
    return None


def read_in_the_table(client: Endpoint, server: Endpoint) -> tuple[int, int] | None:
    def spelt(end: Endpoint, table: str) -> str:
        address = socket.inet_pton(_family(end), end[0])
        address = _MAPPED + address if table == "tcp6" and len(address) == 4 else address
        return "".join(f"{word:08X}" for (word,) in struct.iter_unpack("=I", address)) + f":{end[1]:04X}"

    for table in ("tcp", "tcp6"):
        wanted = f" {spelt(client, table)} {spelt(server, table)} "
        with Path("/proc/net", table).open(encoding="ascii") as lines:
            for fields in (line.split() for line in lines if wanted in line):
                return int(fields[7]), int(fields[9])
    return None


def by_process(client: Endpoint, server: Endpoint) -> Whose:
    """Windows lists every socket with its process. macOS shows a user only the sockets of their own processes."""
    own = psutil.Process().username()
    if sys.platform == "darwin":
        processes = (one for one in psutil.process_iter(["username"]) if one.info["username"] == own)
        # The latest started is the likeliest.
        return "owner" if any(_holds(one, client, server) for one in reversed(list(processes))) else "unknown"
    for one in psutil.net_connections("tcp"):
        if one.pid and (tuple(one.laddr), tuple(one.raddr)) == (client, server):
            return "owner" if psutil.Process(one.pid).username() in (own, "root", _WINDOWS_SYSTEM) else "other"
    return "unknown"


def _holds(process: psutil.Process, client: Endpoint, server: Endpoint) -> bool:
    with suppress(psutil.Error):
        return any((tuple(one.laddr), tuple(one.raddr)) == (client, server) for one in process.net_connections("tcp"))
    return False

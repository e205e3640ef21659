"""Asks the system whose socket is at the other end of a connection over loopback."""

import os
import platform
import socket
import struct
import sys
from contextlib import suppress
from typing import Literal

import psutil

Endpoint = tuple[str, int]
Whose = Literal["owner", "other", "unknown"]

# From linux/sock_diag.h and linux/inet_diag.h.
_NETLINK_SOCK_DIAG, _BY_FAMILY, _REQUEST, _ANY = 4, 20, 1, 0xFFFFFFFF
_HEADER, _QUERY, _ENDS = struct.Struct("=IHHII"), struct.Struct("=BBBxI"), struct.Struct("!HH16s16s")
_USER_AND_INODE = struct.Struct("=64xII")
_WINDOWS_SYSTEM = "NT AUTHORITY\\SYSTEM"


def whose(client: Endpoint, server: Endpoint) -> Whose:
    """`owner` is this process's user, or root. It blocks."""
    with suppress(OSError, struct.error, psutil.Error):
        return by_kernel(client, server) if sys.platform == "linux" else by_process(client, server)
    return "unknown"


def by_kernel(client: Endpoint, server: Endpoint) -> Whose:
    family = socket.AF_INET6 if ":" in client[0] else socket.AF_INET
    ends = _ENDS.pack(client[1], server[1], *(socket.inet_pton(family, end[0]) for end in (client, server)))
    query = _QUERY.pack(family, socket.IPPROTO_TCP, 0, _ANY) + ends + struct.pack("=III", 0, _ANY, _ANY)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(_HEADER.pack(_HEADER.size + len(query), _BY_FAMILY, _REQUEST, 1, 0) + query)
        answer = kernel.recv(4096)
    found = answer[_HEADER.size :]
    # With no such connection, the kernel answers with an error, or with a listener on the client's port.
    if _HEADER.unpack_from(answer)[1] != _BY_FAMILY or found[4:8] != ends[:4]:
        return "unknown"
    user, inode = _USER_AND_INODE.unpack_from(found)
    # A socket that was closed at once has no inode, and shows root whoever made it.
    if not inode:
        return "unknown"
    if user == os.geteuid():
        return "owner"
    # Under WSL, root relays the connections of every Windows account.
    return "other" if user else "unknown" if "microsoft" in platform.release().lower() else "owner"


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

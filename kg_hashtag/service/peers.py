"""Which user of this machine holds the other end of a loopback connection.

The system knows, so the owner's programs and browser need no secret, and nobody can steal one.
"""

import os
import socket
import struct
import sys
from contextlib import suppress
from ipaddress import ip_address

import psutil

Address = tuple[str, int]

ROOT = 0
"""Can read the data folder in any case."""

# From Linux's sock_diag(7). Reading /proc/net/tcp instead would take 2 ms for each connection.
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _REQUEST, _ANY = 4, 20, 1, 0xFFFFFFFF
_HEADER = struct.Struct("=IHH8x")
"""Length, type and flags."""
_QUESTION = struct.Struct("=BB2xI4s16s16s4xII")
"""Family, protocol, states, both ports, both addresses, and a cookie."""
_ANSWER = struct.Struct("=4x4s56xII")
"""Both ports, the user and the inode."""


def is_own_user(caller: Address, service: Address) -> bool:
    """False too if the system does not tell, as when the caller has hung up."""
    if sys.platform == "linux" and (user := _user_by_linux(caller, service)) is not None:
        return user in (os.geteuid(), ROOT)
    return is_held_by_own_process(caller, service)


def is_held_by_own_process(caller: Address, service: Address) -> bool:
    """Slower, but every system lets us look into our own user's processes."""
    own = psutil.Process().username()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            for held in process.net_connections("tcp") if process.username() == own else ():
                ends = filter(None, (held.laddr, held.raddr))
                if [(ip.removeprefix("::ffff:"), port) for ip, port in ends] == [caller, service]:
                    return True
    return False


def _user_by_linux(caller: Address, service: Address) -> int | None:
    family = socket.AF_INET6 if ":" in caller[0] else socket.AF_INET
    ports = struct.pack("!HH", caller[1], service[1])
    hosts = ip_address(caller[0]).packed, ip_address(service[0]).packed
    question = _QUESTION.pack(family, socket.IPPROTO_TCP, _ANY, ports, *hosts, _ANY, _ANY)
    header = _HEADER.pack(_HEADER.size + len(question), _SOCK_DIAG_BY_FAMILY, _REQUEST)
    with (
        suppress(OSError),
        socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel,
    ):
        kernel.send(header + question)
        answer = kernel.recv(4096)
        if _HEADER.unpack_from(answer)[1] == _SOCK_DIAG_BY_FAMILY:
            found, user, inode = _ANSWER.unpack_from(answer, _HEADER.size)
            # Linux may answer with a listener instead, and a closed socket passes for root's.
            return int(user) if found == ports and inode else None
    return None

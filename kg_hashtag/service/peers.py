"""Which user of this machine holds the other end of a loopback connection.

The system knows, so the owner's programs and browser need no secret, and nobody can steal one.
"""

import os
import struct
import sys
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

Address = tuple[str, int]

ROOT = 0
"""Can read the data folder in any case."""
READINGS = 3
"""Linux's table comes a page at a time, and may skip a row when connections end meanwhile."""


def is_own_user(caller: Address, service: Address) -> bool:
    """False too if the system does not tell, as when the caller has hung up."""
    if sys.platform == "linux":
        return _user_on_linux(caller, service) in (os.geteuid(), ROOT)
    return is_held_by_own_process(caller, service)


def is_held_by_own_process(caller: Address, service: Address) -> bool:
    """macOS and Windows have no table of users, but let us look into our own user's processes."""
    import psutil

    own = psutil.Process().username()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            for held in process.net_connections("tcp") if process.username() == own else ():
                ends = filter(None, (held.laddr, held.raddr))
                if [(ip.removeprefix("::ffff:"), port) for ip, port in ends] == [caller, service]:
                    return True
    return False


def _user_on_linux(caller: Address, service: Address) -> int | None:
    # A caller's IPv6 socket may reach an IPv4 address, and is then listed as ::ffff:127.0.0.1.
    tables = [("tcp6", "")] if ":" in caller[0] else [("tcp", ""), ("tcp6", "::ffff:")]
    for name, prefix in tables * READINGS:
        ends = " ".join(_as_listed(prefix + host, port) for host, port in (caller, service))
        with suppress(OSError), Path("/proc/net", name).open(encoding="ascii") as table:
            for row in table:
                if f" {ends} " in row:
                    user, _, inode = row.split()[7:10]
                    # A socket that was closed has no inode, and is listed as root's.
                    return int(user) if int(inode) else None
    return None


def _as_listed(host: str, port: int) -> str:
    """In hexadecimal, with each four bytes in the processor's order."""
    words = struct.iter_unpack("=I", ip_address(host).packed)
    return "".join(f"{word:08X}" for (word,) in words) + f":{port:04X}"

"""Reserves a DDS domain, and keeps its traffic on this machine."""

import os
import socket
from contextlib import suppress
from pathlib import Path

from jaywalk.core.errors import InputError, StageError

_LOOPBACK = "127.0.0.1"
_FREE_DOMAINS = (*range(101, 0, -1), *range(215, 233))
"""The ports of the other domains lie among those that Linux hands out to any program."""
_LOCK_OFFSET, _USED_OFFSETS = 2, (0, *range(10, 50, 2))
"""From a domain's first port: one that DDS leaves alone, and those that its first twenty participants listen on."""
_PARTICIPANTS = 100

_CYCLONE_LOCAL = f"""<CycloneDDS><Domain id="any">
<General>
<Interfaces><NetworkInterface address="{_LOOPBACK}"/></Interfaces>
<AllowMulticast>false</AllowMulticast><MaxMessageSize>65500B</MaxMessageSize><FragmentSize>62000B</FragmentSize>
</General>
<Discovery>
<ParticipantIndex>auto</ParticipantIndex><MaxAutoParticipantIndex>{_PARTICIPANTS}</MaxAutoParticipantIndex>
<Peers><Peer address="{_LOOPBACK}"/></Peers>
</Discovery>
<Internal><SocketReceiveBufferSize max="32MiB"/></Internal>
</Domain></CycloneDDS>"""
_CYCLONE_OWN = """<CycloneDDS><Domain id="any">
<Compatibility><IgnoreTypeInformation>1.15</IgnoreTypeInformation></Compatibility>
<Internal><WriterLingerDuration>0s</WriterLingerDuration>
<Watermarks><WhcHigh>64MiB</WhcHigh><WhcHighInit>64MiB</WhcHighInit></Watermarks></Internal>
</Domain></CycloneDDS>"""
"""1.15 is the vendor id of Fast DDS, whose type information Cyclone cannot match."""
_FAST_DDS_LOCAL = f"""<?xml version="1.0" encoding="UTF-8"?>
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
<transport_descriptors><transport_descriptor>
<transport_id>loopback</transport_id><type>UDPv4</type><receiveBufferSize>33554432</receiveBufferSize>
<maxInitialPeersRange>{_PARTICIPANTS}</maxInitialPeersRange>
<interfaceWhiteList><address>{_LOOPBACK}</address></interfaceWhiteList>
</transport_descriptor></transport_descriptors>
<participant profile_name="loopback" is_default_profile="true"><rtps>
<userTransports><transport_id>loopback</transport_id></userTransports>
<useBuiltinTransports>false</useBuiltinTransports>
<builtin>
<metatrafficUnicastLocatorList><locator><udpv4><address>{_LOOPBACK}</address></udpv4></locator>
</metatrafficUnicastLocatorList>
<initialPeersList><locator><udpv4><address>{_LOOPBACK}</address></udpv4></locator></initialPeersList>
</builtin>
</rtps></participant>
</profiles>"""


def users_domain() -> int:
    """Return the domain in which ROS starts the user's nodes."""
    given = os.environ.get("ROS_DOMAIN_ID", "").strip() or "0"
    if not given.isdecimal() or int(given) > max(_FREE_DOMAINS):
        raise InputError(f"ROS_DOMAIN_ID should be a number from 0 to {max(_FREE_DOMAINS)}, not {given}.")
    return int(given)


def _bound(domain: int, offset: int) -> socket.socket:
    port = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        port.bind((_LOOPBACK, 7400 + 250 * domain + offset))
    except OSError:
        port.close()
        raise
    return port


def reserve(domain: int | None) -> tuple[int, socket.socket]:
    """Return a domain, and a socket that keeps any other jaywalk out of it. None picks one that nothing uses."""
    if domain is not None:
        try:
            return domain, _bound(domain, _LOCK_OFFSET)
        except OSError:
            raise StageError(
                f"another jaywalk, worker or launch is using the ROS 2 nodes in domain {domain}, which can serve only "
                "one at a time. With a `launch` and no `domain`, each gets nodes of its own."
            ) from None
    users = users_domain()
    for free in (each for each in _FREE_DOMAINS if each != users):
        with suppress(OSError):
            for offset in _USED_OFFSETS:
                _bound(free, offset).close()
            return free, _bound(free, _LOCK_OFFSET)
    raise StageError("no DDS domain is free for the ROS 2 nodes. Each launch of each worker needs one.")


def own_config(*, local: bool) -> str:
    """Return the configuration of jaywalk's participant. Beyond this machine, it builds on the user's."""
    return ",".join(filter(None, (_CYCLONE_LOCAL if local else os.environ.get("CYCLONEDDS_URI"), _CYCLONE_OWN)))


def local_environment(folder: Path) -> dict[str, str]:
    """Return the variables that keep nodes on loopback, under Cyclone DDS or Fast DDS. It writes a file in `folder`."""
    (profile := folder / "loopback.xml").write_text(_FAST_DDS_LOCAL)
    return {
        "CYCLONEDDS_URI": _CYCLONE_LOCAL,
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(profile),
        "FASTDDS_DEFAULT_PROFILES_FILE": str(profile),
        # With any other values, ROS would change these configurations.
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
        "ROS_LOCALHOST_ONLY": "0",
        "ROS_STATIC_PEERS": "",
        "ROS_DISCOVERY_SERVER": "",
    }

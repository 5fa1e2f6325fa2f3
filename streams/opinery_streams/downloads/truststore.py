"""The system's certificate authorities, in the form that Java reads.

A Java from conda-forge trusts only its own list, so it would fail behind a company's proxy where pip works.
"""

import hashlib
import struct
from collections.abc import Sequence


def java_keystore(certificates: Sequence[bytes]) -> bytes:
    """A JKS file that trusts these DER certificates. Java's keytool would need one run for each."""
    body = struct.pack(">III", 0xFEEDFEED, 2, len(certificates))
    for alias, certificate in enumerate(certificates):
        body += struct.pack(">IH8sQH5sI", 2, 8, b"%08d" % alias, 0, 5, b"X.509", len(certificate))
        body += certificate
    # The format's checksum, under Java's default password.
    return body + hashlib.sha1("changeit".encode("utf-16-be") + b"Mighty Aphrodite" + body).digest()

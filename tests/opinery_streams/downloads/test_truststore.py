import hashlib
import ssl
import subprocess

import certifi

from opinery_streams.downloads import programs
from opinery_streams.downloads.truststore import java_keystore


def test_java_reads_every_certificate(tmp_path):
    certificates = ssl.create_default_context(cafile=certifi.where()).get_ca_certs(binary_form=True)[:3]
    store = tmp_path / "store"
    store.write_bytes(java_keystore(certificates))
    keytool = [programs.java(print), "-m", "java.base/sun.security.tools.keytool.Main"]
    listing = subprocess.check_output([*keytool, "-list", "-keystore", store, "-storepass", "changeit"])
    fingerprints = [hashlib.sha256(der).digest().hex(":").upper().encode() for der in certificates]
    assert [fingerprint in listing for fingerprint in fingerprints] == [True] * 3

"""Reads passwords and certificates. A message names the variable and never its value, which may be the secret."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NoReturn

from opinery.base.errors import OpineryError
from opinery_streams.base.settings import Settings, variable_of

Service = Literal["kafka", "redis"]


def password(settings: Settings, service: Service) -> str | None:
    name = f"{service}_password"
    secret: str | None = getattr(settings, name)
    if path := getattr(settings, f"{name}_file"):
        name += "_file"
        with _reading(name):
            secret = Path(path).read_bytes().decode(errors="surrogateescape").rstrip("\r\n")
    if secret is not None and (not secret or secret.encode(errors="ignore").decode() != secret):
        raise OpineryError(f"the password from {variable_of(name)} is empty, or is not UTF-8: correct it")
    return secret


def tls_context(settings: Settings, service: Service) -> ssl.SSLContext:
    """It verifies the server's certificate and name."""
    names = [f"{service}_{part}" for part in ("ca", "cert", "key")]
    ca, cert, key = paths = [getattr(settings, name) for name in names]
    for name, path in zip(names, paths, strict=True):
        if path:
            with _reading(name):
                Path(path).open("rb").close()  # OpenSSL doesn't say which file it missed
    ca_variable, cert_variable, key_variable = map(variable_of, names)

    def refuse_to_prompt() -> NoReturn:
        raise OpineryError(f"the key for {cert_variable} is encrypted: decrypt it with `openssl pkey`")

    try:
        context = ssl.create_default_context(cafile=ca)
    except ssl.SSLError:
        raise OpineryError(f"the file in {ca_variable} holds no certificate: give one in PEM") from None
    try:
        if cert:
            context.load_cert_chain(cert, key, refuse_to_prompt)
    except ssl.SSLError:
        raise OpineryError(f"set {cert_variable} and {key_variable} to a certificate and its own key, in PEM") from None
    return context


def tls_refusal(error: BaseException, service: Service) -> str | None:
    """What went wrong and what to do, if behind `error` one side turned the other's certificate down."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        advice = f"check {variable_of(f'{service}_ca')}, and that the certificate names this host"
        return f"has a certificate that is not trusted ({cause.verify_message.rstrip('.')}): {advice}"
    reason = getattr(cause, "reason", None) or ""
    if "CERTIFICATE" in reason or "UNKNOWN_CA" in reason:
        return f"wants a client certificate that it trusts ({reason}): check {variable_of(f'{service}_cert')}"
    return None


@contextmanager
def _reading(setting: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OpineryError(f"can't read the file that {variable_of(setting)} names: {error.strerror}") from None

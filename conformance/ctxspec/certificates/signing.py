"""DSSE envelopes, signed with Ed25519."""

import base64
import hashlib
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from ctxspec.certificates import InvalidCertificate
from ctxspec.support.errors import UsageError
from ctxspec.support.files import MIB, read_bytes
from ctxspec.support.values import Record

PAYLOAD_TYPE = "application/vnd.in-toto+json"


def private_key(path: Path) -> Ed25519PrivateKey:
    try:
        key = serialization.load_pem_private_key(read_bytes(path, MIB), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise UsageError(
            f"{path} is not a private Ed25519 key in PEM without a password. To make one: "
            "openssl genpkey -algorithm ed25519 -out key.pem"
        )
    return key


def public_key(path: Path) -> Ed25519PublicKey:
    try:
        key = serialization.load_pem_public_key(read_bytes(path, MIB))
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise UsageError(
            f"{path} is not a public Ed25519 key in PEM. To get it from a private one: "
            "openssl pkey -in key.pem -pubout -out key.pub"
        )
    return key


def key_id(key: Ed25519PublicKey) -> str:
    der = key.public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    return hashlib.sha256(der).hexdigest()


def envelope_of(payload: bytes, key: Ed25519PrivateKey) -> Record:
    signature = base64.b64encode(key.sign(_signed_form(payload))).decode()
    return {
        "payloadType": PAYLOAD_TYPE,
        "payload": base64.b64encode(payload).decode(),
        "signatures": [{"keyid": key_id(key.public_key()), "sig": signature}],
    }


def payload_of(envelope: Record, key: Ed25519PublicKey | None) -> bytes:
    """If a key is given, the envelope must have a valid signature from that key."""
    try:
        payload = base64.urlsafe_b64decode(envelope["payload"])  # DSSE allows both alphabets
        signatures = [base64.urlsafe_b64decode(entry["sig"]) for entry in envelope["signatures"]]
    except ValueError as error:
        raise InvalidCertificate(f"damaged envelope: {error}") from None
    if key is None or any(
        _is_valid(key, signature, _signed_form(payload)) for signature in signatures
    ):
        return payload
    if any(entry.get("keyid") == key_id(key) for entry in envelope["signatures"]):
        raise InvalidCertificate(
            "wrong signature: the statement was edited after this key signed it"
        )
    raise InvalidCertificate("another key: no signature in the certificate was made with this key")


def _is_valid(key: Ed25519PublicKey, signature: bytes, signed: bytes) -> bool:
    try:
        key.verify(signature, signed)
    except InvalidSignature:
        return False
    return True


def _signed_form(payload: bytes) -> bytes:
    """DSSE's pre-authentication encoding."""
    return b"DSSEv1 %d %b %d %b" % (len(PAYLOAD_TYPE), PAYLOAD_TYPE.encode(), len(payload), payload)

"""Certificates: a passing run, with all that is needed to judge it again."""


class InvalidCertificate(Exception):
    """`verify` refuses the certificate. The message begins with the name of the problem."""

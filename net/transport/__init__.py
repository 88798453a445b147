"""Bytes and sockets; no game knowledge."""

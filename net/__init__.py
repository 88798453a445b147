"""Sockets: the gateway, the admin socket, and a client for each."""

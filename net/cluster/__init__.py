"""Zones on workers, sockets on gateways, and NATS between them. Only this package needs nats-py."""

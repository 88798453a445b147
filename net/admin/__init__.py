"""The admin protocol, server side."""

"""What crosses a socket: commands, events, admin requests and their codec."""

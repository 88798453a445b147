"""A long run of a real server, under players who come and go and two who misbehave."""

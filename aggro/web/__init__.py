"""The browser client, the console, and what is published for client programmers."""

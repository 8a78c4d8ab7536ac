"""TLS servers and clients on loopback."""

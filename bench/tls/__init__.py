"""TLS handshakes, with the provider and without it."""

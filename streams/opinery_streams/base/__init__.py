"""Settings, credentials, outages and monitoring."""

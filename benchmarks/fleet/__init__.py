"""What a fleet of routers costs. See docs/fleet.md."""

"""The only service that clients reach. It finds who is calling, and sends what they may see."""

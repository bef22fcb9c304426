"""The three transports. Each only translates: every call is defined once, in `gateway.api`."""

"""Generated from protos/farside/v1 by `make protos`."""

"""What every service process shares: refusals, logs, metrics, and the settings of gRPC and the broker."""

"""What every part of the league stands on: streams, results, and the way out to webhooks."""

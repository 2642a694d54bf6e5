"""What an operator watches: probes, metrics and request ids."""

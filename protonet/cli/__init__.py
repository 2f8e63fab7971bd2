"""The `protonet` command."""

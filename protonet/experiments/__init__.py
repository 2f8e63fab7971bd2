"""What `protonet reproduce` runs. Each writes its settings and results under assets/."""

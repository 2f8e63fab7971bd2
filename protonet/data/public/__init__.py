"""Public data sets, which are downloaded from their makers."""

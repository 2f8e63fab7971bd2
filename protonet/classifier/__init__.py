"""Prototypes and verdicts: from embeddings, from a data set, and as a scikit-learn estimator."""

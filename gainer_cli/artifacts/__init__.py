"""The store: content keys, manifests, locks and atomic writes."""

"""Sweeps, launchers, and the reproduction of tables and figures."""

"""Measures a real forum over HTTP. docs/figures.md gives the method; `scripts/bench --help` the options."""

"""Tests of how a reader behaves: rewrites of a whole set, and probes of one capability each."""

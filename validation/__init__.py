"""Comparisons of pymixsim with R. See docs/validation.md."""

"""Times R beside pymixsim in one run. See docs/validation.md."""

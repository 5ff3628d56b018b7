"""Errors, files and compilation: what every other package stands on."""
